#include "graft/sdk/plugin.h"

#include "cpu/device.h"

GRAFT_PLUGIN(plugin) {
  using namespace graft::cpu;
  plugin.Add<HostDevice>({.name = "cpu", .help = "The host's processors."});
}
