#include "gpu/device.h"
#include "gpu/predictor.h"
#include "graft/sdk/plugin.h"
#include "tree/binning/binned_matrix.h"
#include "tree/hist_updater.h"

GRAFT_PLUGIN(plugin) {
  using namespace graft::gpu;
  plugin.Add<GpuDevice>({.name = GRAFT_DEVICE_KIND, .help = "A GPU."});
  plugin.Add<graft::tree::BinnedMatrix>({.name = "binned", .help = "Each value as a bin."});
  plugin.Add<graft::tree::HistUpdater>(
      {.name = "grow_gpu_hist", .aliases = "hist,auto", .help = "Grows trees from histograms."});
  plugin.Add<GpuPredictor>(
      {.name = "gpu_predictor", .aliases = "default", .help = "Predicts on a GPU."});
}
