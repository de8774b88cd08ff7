#include "cpu/predict_bytes.h"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "cpu/predict_block.h"
#include "cpu/predict_vectors.h"
#include "cpu/predict_walk.h"
#include "graft/detail/memory_shares.h"

namespace graft::cpu {
namespace {

using tree::FlatForest;

// Where each column's planes start, as `first_planes` has it for slots, so that a stored cell needs
// no search. It is empty if it would take longer to make than the searches.
std::vector<uint32_t> PlanesByColumn(const FlatForest& forest, const ByteForest& bytes,
                                     int64_t entries) {
  std::vector<uint32_t> first_planes;
  if (forest.slots() == 0 || forest.columns.back() > entries) return first_planes;
  for (int32_t slot = 0; slot < forest.slots(); ++slot) {
    first_planes.resize(forest.columns[slot] + 1, bytes.first_planes[slot]);
  }
  first_planes.resize(first_planes.size() + 2, bytes.planes.size());
  return first_planes;
}

class SparseEncoder {
 public:
  SparseEncoder(const FlatForest& forest, const ByteForest& bytes, const Page& page)
      : forest_(forest.View()),
        bytes_(bytes),
        page_(page),
        by_column_(PlanesByColumn(forest, bytes, page.values.shape[0])) {
    for (const Plane& plane : bytes.planes) absent_.push_back(bytes.Encode(plane, page_.absent()));
  }

  void Encode(int64_t begin, int64_t end, uint8_t* planes) const {
    for (size_t plane = 0; plane < absent_.size(); ++plane) {
      std::memset(planes + plane * kBlockRows, absent_[plane], kBlockRows);
    }
    for (int64_t row = begin; row < end; ++row) {
      const RowView cells = page_.Row(row);
      for (int32_t entry = 0; entry < cells.size; ++entry) {
        const uint32_t* range = PlanesOf(cells.column(entry));
        for (size_t plane = range[0], last = range[1]; plane < last; ++plane) {
          planes[plane * kBlockRows + (row - begin)] =
              bytes_.Encode(bytes_.planes[plane], cells.value(entry));
        }
      }
    }
  }

 private:
  // The column's first plane, and after that the end of its planes.
  const uint32_t* PlanesOf(int32_t column) const {
    static constexpr std::array<uint32_t, 2> kNone{};
    if (!by_column_.empty()) return &by_column_[std::min<size_t>(column, by_column_.size() - 2)];
    const int32_t slot = forest_.SlotOf(column);
    return slot < 0 ? kNone.data() : &bytes_.first_planes[slot];
  }

  tree::ForestView forest_;
  const ByteForest& bytes_;
  PageView page_;
  std::vector<uint32_t> by_column_;
  std::vector<uint8_t> absent_;  // by plane
};

// `leaves` is the same tree as `nodes`, with the leaves' values.
void WalkRanks(const RankNode* nodes, const tree::Node* leaves, const uint8_t* planes,
               float* sums) {
  constexpr int32_t kTogether = 16;
  for (int32_t row = 0; row < kBlockRows; row += kTogether) {
    const auto* ranks = reinterpret_cast<const int8_t*>(planes + row);
    WalkTogether<kTogether>(leaves, sums + row, [=](int32_t k, uint32_t place) {
      const RankNode node = nodes[place];
      return node.jump +
             static_cast<uint32_t>(ranks[size_t{node.plane} * kBlockRows + k] > node.rank);
    });
  }
}

// `encode(begin, end, planes)` fills the planes for a block of rows.
template <class Encode>
void PredictBlocks(Context context, const FlatForest& forest, const ByteForest& bytes,
                   const Prediction& prediction, const Encode& encode) {
  const Page& page = prediction.page;
  std::vector<hwy::AlignedFreeUniquePtr<uint8_t[]>> scratch(context.threads());
  const int64_t size = std::ssize(bytes.planes) * kBlockRows + 1;
  context.ParallelBlocks(page.rows, kBlockRows, [&](int64_t begin, int64_t end, int worker) {
    auto& planes = scratch[worker];
    if (!planes) planes = hwy::AllocateAligned<uint8_t>(size);
    if (!planes) FailForHostMemory(size);
    encode(begin, end, planes.get());
    SumTrees(forest, prediction, begin, end, [&](int32_t tree, float* sums) {
      const ByteTree& layout = bytes.trees[tree];
      if (layout.steps.leaf_count > 0) {
        AddStepTree(layout.steps, planes.get(), sums);
      } else if (!layout.nodes.empty()) {
        WalkRanks(layout.nodes.data(), forest.Nodes(tree).data(), planes.get(), sums);
      } else {
        WalkTree(forest, tree, page, begin, end, sums);
      }
    });
  });
}

}  // namespace

void PredictByBytes(Context context, const FlatForest& forest, const ByteForest& bytes,
                    const Prediction& prediction) {
  if (prediction.page.layout == GRAFT_DENSE) {
    const View<const float> values = prediction.page.values;
    PredictBlocks(context, forest, bytes, prediction,
                  [&](int64_t begin, int64_t end, uint8_t* planes) {
                    EncodeDense(bytes, forest.columns, values.Rows(begin, end - begin), planes);
                  });
  } else {
    const SparseEncoder encoder(forest, bytes, prediction.page);
    PredictBlocks(
        context, forest, bytes, prediction,
        [&](int64_t begin, int64_t end, uint8_t* planes) { encoder.Encode(begin, end, planes); });
  }
}

}  // namespace graft::cpu
