#include "graft/sdk/plugin.h"

#include "paged/batches_matrix.h"

GRAFT_PLUGIN(plugin) {
  plugin.Add<graft::paged::BatchesMatrix>(
      {.name = "batches", .device = "", .help = "Joins the batches of a caller's iterator."});
}
