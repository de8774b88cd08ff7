#include "graft/sdk/plugin.h"

#include "array_matrix.h"

#if GRAFT_GPU
#include "graft/sdk/vendor/pointers.h"
#endif

namespace graft::arrays {

struct DeviceMemory {
#if GRAFT_GPU
  static int32_t OwnerOf(const void* pointer) { return vendor::OwnerOf(pointer); }

  // Both vendors take null for the default stream, and number a thread's own as abi/arrays.h does.
  static void Await(Context context, uintptr_t stream) {
    BeginLaunches(context.device());
    Check(GRAFT_VENDOR(StreamSynchronize)(
        stream == GRAFT_DEFAULT_STREAM ? nullptr : BitCast<GRAFT_VENDOR(Stream_t)>(stream)));
  }
#else
  static int32_t OwnerOf(const void* /*pointer*/) { return GRAFT_HOST; }
  static void Await(Context /*context*/, uintptr_t /*stream*/) {}
#endif
};

}  // namespace graft::arrays

GRAFT_PLUGIN(plugin) {
  using namespace graft::arrays;
  plugin.Add<ArrayMatrix<DeviceMemory>>(
      {.name = "arrays", .help = "A host's dense, CSR, CSC or columnar arrays, of any type."});
}
