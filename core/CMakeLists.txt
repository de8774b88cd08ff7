find_package(TBB REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/document.h REQUIRED)
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h REQUIRED)

add_library(graft_headers INTERFACE)
set_target_properties(graft_headers PROPERTIES EXPORT_NAME headers)
target_include_directories(graft_headers INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(graft_headers INTERFACE cxx_std_20)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cc)
add_library(graft SHARED ${sources})
add_library(Graft::graft ALIAS graft)
target_include_directories(graft PRIVATE src)
target_include_directories(graft SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR} ${DLPACK_INCLUDE_DIR})
target_compile_definitions(graft PRIVATE BOOST_DLL_USE_STD_FS RAPIDJSON_HAS_STDSTRING)
target_compile_options(graft PRIVATE -ffp-contract=off)
target_link_libraries(graft
  PUBLIC graft_headers
  PRIVATE Boost::headers TBB::tbb fmt::fmt ${CMAKE_DL_LIBS})
set_target_properties(graft PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

install(TARGETS graft graft_headers EXPORT Graft DESTINATION lib)
install(DIRECTORY include/ DESTINATION include)
