#include "gpu/device.h"
#include "gpu/predictor.h"
#include "graft/sdk/plugin.h"

GRAFT_PLUGIN(plugin) {
  using namespace graft::gpu;
  plugin.Add<GpuDevice>({.name = GRAFT_DEVICE_KIND, .help = "A GPU."});
  plugin.Add<GpuPredictor>(
      {.name = "gpu_predictor", .aliases = "default", .help = "Predicts on a GPU."});
}
