find_package(TBB REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/document.h REQUIRED)
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h REQUIRED)

add_library(graft_headers INTERFACE)
set_target_properties(graft_headers PROPERTIES EXPORT_NAME headers)
target_include_directories(graft_headers INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(graft_headers INTERFACE cxx_std_20)

# RapidJSON 1.1.0 has a member that is never used, and that Clang 19 refuses as soon as it reads it.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  set(lenient -fdelayed-template-parsing -Wno-delayed-template-parsing-in-cxx20)
endif()

# libgraft exports no JSON, so XGBoost's C API has its own copy of these objects.
file(GLOB json src/model/json_reader.cc src/model/json_writer.cc src/model/ubjson.cc)
add_library(graft_json OBJECT ${json})
target_include_directories(graft_json PUBLIC src)
target_include_directories(graft_json SYSTEM PUBLIC ${RAPIDJSON_INCLUDE_DIR})
target_compile_definitions(graft_json PUBLIC RAPIDJSON_HAS_STDSTRING)
target_compile_options(graft_json PUBLIC ${lenient})
target_link_libraries(graft_json PUBLIC graft_headers Boost::headers fmt::fmt)
set_target_properties(graft_json PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cc)
list(REMOVE_ITEM sources ${json})
add_library(graft SHARED ${sources} $<TARGET_OBJECTS:graft_json>)
add_library(Graft::graft ALIAS graft)
target_include_directories(graft PRIVATE src)
target_include_directories(graft SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR} ${DLPACK_INCLUDE_DIR})
target_compile_definitions(graft PRIVATE BOOST_DLL_USE_STD_FS RAPIDJSON_HAS_STDSTRING)
target_compile_options(graft PRIVATE -ffp-contract=off ${lenient})
target_link_libraries(graft
  PUBLIC graft_headers
  PRIVATE Boost::headers TBB::tbb fmt::fmt ${CMAKE_DL_LIBS})
if(GRAFT_SANITIZE)
  target_precompile_headers(graft PRIVATE <fmt/format.h> <graft/booster.h> <graft/runtime.h>)
endif()
# The soname rises whenever a C++ class changes its layout. Plugins do not link libgraft.
set_target_properties(graft PROPERTIES
  SOVERSION 1 INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

if(SKBUILD)
  set(links NAMELINK_SKIP)  # A wheel would hold a second copy in place of the link.
endif()
install(TARGETS graft graft_headers EXPORT Graft LIBRARY DESTINATION lib ${links})
# graft/internal is for the command and the bindings, which are built only in this tree.
install(DIRECTORY include/ DESTINATION include PATTERN internal EXCLUDE)
