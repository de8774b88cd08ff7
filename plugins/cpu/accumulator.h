// One thread's running histogram of one group of columns: the innermost loop of training.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "cpu/row_partition.h"
#include "tree/cell_reader.h"
#include "tree/gradients.h"

namespace graft::cpu {

// The columns of a group that a node's search needs, as indices into Bins::columns.
struct GroupColumns {
  tree::Group group;
  std::span<const int32_t> wanted;
};

class Accumulator {
 public:
  explicit Accumulator(const tree::Bins& bins) : bins_(&bins) {}

  // Takes the rows numbered from `begin` to `end` among a node's sampled ones in a page: at most
  // kNarrowRows.
  void Take(const RowPartition& partition, const tree::CellPage& page, int32_t node, int64_t begin,
            int64_t end);
  // Sums one output's gradients over them.
  void Sum(const tree::Gradients& gradients, const GroupColumns& columns);

  // Moves the sums of some of those columns into a histogram, in place of what is there or added to
  // it.
  void Flush(std::span<const int32_t> columns, bool add, tree::Sums* histogram) const;

  // Where a column's bins are among the running sums. Those of a tile lie slot by slot, for the
  // wanted slots only.
  struct Places {
    const tree::BinnedColumn* first = nullptr;  // of the group
    int64_t pitch = 0;
    int32_t slots = 0;
    std::array<uint8_t, tree::kTileBytes> byte_of_slot{};  // in a row
    std::array<uint8_t, tree::kTileBytes> slot_of_byte{};

    int64_t Of(const tree::BinnedColumn& column) const;
  };

 private:
  const tree::Bins* bins_;
  tree::CellPage page_;
  Places places_;
  bool narrow_ = false;
  std::vector<uint64_t> packed_;  // at the narrow width: g * 2^32 + h, so one addition serves both
  std::vector<tree::Sums> wide_;
  std::vector<uint32_t> rows_;
  size_t count_ = 0;
};

}  // namespace graft::cpu
