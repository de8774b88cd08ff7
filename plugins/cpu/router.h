// Sends rows left or right. That reads one column of many rows, so it keeps the bins by column too,
// unless they are on disk.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "cpu/row_partition.h"
#include "tree/backend.h"
#include "tree/binning/by_column.h"
#include "tree/cell_reader.h"

namespace graft::cpu {

class Router {
 public:
  Router(Context context, const tree::Bins& bins, RowPartition& partition);

  void Divide(const tree::Nodes& nodes, std::span<const int32_t> parents,
              const tree::CellPage& page);

 private:
  void TransposeSparse();

  bool HasListFor(int32_t index, const StripRows& rows) const;
  template <class Apply>
  void RouteSparse(const tree::GrowingNode& node, const StripRows& rows, int worker,
                   const Apply& divide);

  Context context_;
  const tree::Bins& bins_;
  RowPartition& partition_;
  tree::CellsByColumn by_column_;
  std::vector<int64_t> starts_;   // of each sparse column in the two lists, by its index
  Buffer<uint32_t> listed_rows_;  // rising within a column
  Buffer<uint16_t> listed_bins_;
  // For each worker, the rows of a strip that part from the default bin. All are clear at rest.
  std::vector<std::array<bool, kStripRows>> differs_;
};

// Divides a page's rows as another has routed them.
void Follow(const tree::RowPaths& paths, const tree::Nodes& nodes, std::span<const int32_t> parents,
            int64_t page, RowPartition& partition);

}  // namespace graft::cpu
