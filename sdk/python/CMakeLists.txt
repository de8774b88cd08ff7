# graftboost. A wheel is an installation with the package's files at its top. A build has the same
# layout in python/graftboost, made of links, so that the tests need no wheel.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/graftboost)
file(GLOB sources CONFIGURE_DEPENDS native/*.cc)
nanobind_add_module(_native STABLE_ABI NB_SUPPRESS_WARNINGS ${sources})
target_compile_definitions(_native PRIVATE GRAFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(_native PRIVATE graft_learner)
set_target_properties(_native PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN/lib BUILD_WITH_INSTALL_RPATH ON)

if(NOT SKBUILD)
  file(MAKE_DIRECTORY ${package})
  file(GLOB files CONFIGURE_DEPENDS graftboost/*.py*)
  foreach(path IN LISTS files ITEMS ${PROJECT_BINARY_DIR}/bin ${PROJECT_BINARY_DIR}/lib)
    cmake_path(GET path FILENAME name)
    file(CREATE_LINK ${path} ${package}/${name} SYMBOLIC)
  endforeach()
  return()
endif()

install(TARGETS _native DESTINATION .)
