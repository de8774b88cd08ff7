#include "gpu/device.h"
#include "graft/sdk/plugin.h"

GRAFT_PLUGIN(plugin) {
  using namespace graft::gpu;
  plugin.Add<GpuDevice>({.name = GRAFT_DEVICE_KIND, .help = "A GPU."});
}
