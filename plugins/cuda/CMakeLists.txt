# nvcc takes only the sources that launch kernels, since the host's compiler is quicker.
file(GLOB kernels CONFIGURE_DEPENDS ../gpu/*.cu ../tree/binning/*.cc ../tree/gradients.cc)
file(GLOB host_sources CONFIGURE_DEPENDS ../tree/*.cc)
list(REMOVE_ITEM host_sources ${kernels})
graft_add_plugin(backend DEVICE cuda SOURCES ${kernels})
target_sources(graft_backend_cuda PRIVATE ${host_sources})
target_include_directories(graft_backend_cuda PRIVATE . .. ../gpu)
target_compile_definitions(graft_backend_cuda PRIVATE GRAFT_BACKEND="cuda")
