find_package(hwy REQUIRED CONFIG)

file(GLOB sources CONFIGURE_DEPENDS *.cc ../tree/*.cc ../tree/binning/*.cc)
graft_add_plugin(backend DEVICE cpu SOURCES ${sources} LIBRARIES hwy::hwy hwy::hwy_contrib)
target_include_directories(graft_backend_cpu PRIVATE . ..)
target_compile_definitions(graft_backend_cpu PRIVATE GRAFT_BACKEND="cpu")
