add_library(graft_sdk INTERFACE)
add_library(Graft::sdk ALIAS graft_sdk)
set_target_properties(graft_sdk PROPERTIES EXPORT_NAME sdk)
target_include_directories(graft_sdk INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(graft_sdk INTERFACE graft_headers)

# Every device rounds alike: no contraction, no flushing of subnormals, and exact division. The flags
# for traps and errno change no value: they let loops with comparisons and square roots vectorise.
target_compile_options(graft_sdk INTERFACE
  "$<$<COMPILE_LANGUAGE:C,CXX>:-ffp-contract=off;-fno-trapping-math;-fno-math-errno>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;-Xcompiler=-ffp-contract=off>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--extended-lambda>"
  # Else a forgotten GRAFT_HD is a warning, and the kernel silently computes nothing.
  "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=cross-execution-space-call>"
  "$<$<COMPILE_LANGUAGE:HIP>:-ffp-contract=off;-fno-gpu-flush-denormals-to-zero>"
  "$<$<COMPILE_LANGUAGE:HIP>:-fhip-fp32-correctly-rounded-divide-sqrt>")

include(CMakePackageConfigHelpers)
write_basic_package_version_file(GraftConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS graft_sdk EXPORT Graft)
install(DIRECTORY include/ DESTINATION include)
install(DIRECTORY cmake/ DESTINATION lib/cmake/Graft)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/GraftConfigVersion.cmake DESTINATION lib/cmake/Graft)
install(EXPORT Graft NAMESPACE Graft:: FILE GraftTargets.cmake DESTINATION lib/cmake/Graft)

add_subdirectory(learner)
if(GRAFT_PYTHON)
  add_subdirectory(python)
endif()
add_subdirectory(xgboost)
