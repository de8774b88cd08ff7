#include "graft/sdk/plugin.h"

#include "cpu/device.h"
#include "cpu/predictor.h"

GRAFT_PLUGIN(plugin) {
  using namespace graft::cpu;
  plugin.Add<HostDevice>({.name = "cpu", .help = "The host's processors."});
  plugin.Add<CpuPredictor>(
      {.name = "cpu_predictor", .aliases = "default", .help = "Predicts on the host."});
}
