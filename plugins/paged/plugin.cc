#include "graft/sdk/plugin.h"

#include "paged/batches_matrix.h"
#include "paged/binary_matrix.h"
#include "paged/binary_writer.h"
#include "paged/paged_matrix.h"

GRAFT_PLUGIN(plugin) {
  plugin.Add<graft::paged::BatchesMatrix>(
      {.name = "batches", .device = "", .help = "Joins the batches of a caller's iterator."});
  plugin.Add<graft::paged::PagedMatrix>(
      {.name = "paged",
       .device = "",
       .help = "Reads a caller's iterator once, and keeps its features on disk."});
  plugin.Add<graft::paged::BinaryMatrix>({.name = "graft",
                                          .aliases = ".graft,binary",
                                          .device = "",
                                          .help = "Reads Graft's binary form of a matrix."});
  plugin.Add<graft::paged::BinaryWriter>(
      {.name = "graft_writer", .device = "", .help = "Writes a matrix in the binary form."});
}
