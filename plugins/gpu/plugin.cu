#include "gpu/device.h"
#include "gpu/predictor.h"
#include "graft/sdk/plugin.h"
#include "tree/approx_updater.h"
#include "tree/binning/binned_matrix.h"
#include "tree/hist_updater.h"

GRAFT_PLUGIN(plugin) {
  using namespace graft::gpu;
  plugin.Add<GpuDevice>({.name = GRAFT_DEVICE_KIND, .help = "A GPU."});
  plugin.Add<graft::tree::BinnedMatrix>({.name = "binned", .help = "Each value as a bin."});
  plugin.Add<graft::tree::HistUpdater>(
      {.name = "grow_gpu_hist", .aliases = "hist,auto", .help = "Grows trees from histograms."});
  plugin.Add<graft::tree::FinelyBinnedMatrix>(
      {.name = "finely_binned", .help = "Bins for approx to regroup."});
  plugin.Add<graft::tree::ApproxUpdater>(
      {.name = "grow_gpu_approx",
       .aliases = "approx",
       .help = "Grows trees from bins that follow each round's Hessians."});
  plugin.Add<GpuPredictor>(
      {.name = "gpu_predictor", .aliases = "default", .help = "Predicts on a GPU."});
}
