#include "graft/sdk/plugin.h"

#include "cpu/device.h"
#include "cpu/exact_updater.h"
#include "cpu/predictor.h"
#include "cpu/revisers.h"
#include "tree/approx_updater.h"
#include "tree/binning/binned_matrix.h"
#include "tree/hist_updater.h"

GRAFT_PLUGIN(plugin) {
  using namespace graft::cpu;
  plugin.Add<HostDevice>({.name = "cpu", .help = "The host's processors."});
  plugin.Add<graft::tree::BinnedMatrix>({.name = "binned", .help = "Each value as a bin."});
  plugin.Add<graft::tree::HistUpdater>({.name = "grow_quantile_histmaker",
                                        .aliases = "hist,auto",
                                        .help = "Grows trees from histograms."});
  plugin.Add<graft::tree::FinelyBinnedMatrix>(
      {.name = "finely_binned", .help = "Bins for approx to regroup."});
  plugin.Add<graft::tree::ApproxUpdater>(
      {.name = "grow_histmaker",
       .aliases = "approx",
       .help = "Grows trees from bins that follow each round's Hessians."});
  plugin.Add<ExactUpdater>({.name = "grow_colmaker",
                            .aliases = "exact",
                            .help = "Grows trees by trying every threshold."});
  plugin.Add<RefreshUpdater>({.name = "refresh", .help = "Fits the nodes of trees anew."});
  plugin.Add<PruneUpdater>(
      {.name = "prune", .help = "Undoes the splits that gain too little or lie too deep."});
  plugin.Add<CpuPredictor>(
      {.name = "cpu_predictor", .aliases = "default", .help = "Predicts on the host."});
}
