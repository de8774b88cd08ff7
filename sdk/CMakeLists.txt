add_library(graft_sdk INTERFACE)
add_library(Graft::sdk ALIAS graft_sdk)
target_include_directories(graft_sdk INTERFACE include)
target_link_libraries(graft_sdk INTERFACE graft_headers)

# Without contraction every device rounds alike. The other two flags change no value: they let
# loops with comparisons and square roots vectorise.
target_compile_options(graft_sdk INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-trapping-math;-fno-math-errno>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;-Xcompiler=-ffp-contract=off>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--extended-lambda>")

include(cmake/GraftPlugin.cmake)
