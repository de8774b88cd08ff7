find_package(ZLIB REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cc)
graft_add_test(text SOURCES ${sources} LIBRARIES ZLIB::ZLIB)
