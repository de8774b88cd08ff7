#include "graft/sdk/plugin.h"

#include "cpu/device.h"
#include "cpu/predictor.h"
#include "tree/binning/binned_matrix.h"
#include "tree/hist_updater.h"

GRAFT_PLUGIN(plugin) {
  using namespace graft::cpu;
  plugin.Add<HostDevice>({.name = "cpu", .help = "The host's processors."});
  plugin.Add<graft::tree::BinnedMatrix>({.name = "binned", .help = "Each value as a bin."});
  plugin.Add<graft::tree::HistUpdater>({.name = "grow_quantile_histmaker",
                                        .aliases = "hist,auto",
                                        .help = "Grows trees from histograms."});
  plugin.Add<CpuPredictor>(
      {.name = "cpu_predictor", .aliases = "default", .help = "Predicts on the host."});
}
