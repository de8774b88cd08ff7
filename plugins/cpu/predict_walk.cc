#include "cpu/predict_walk.h"

#include <array>

#include "cpu/predict_block.h"
#include "graft/page_view.h"

namespace graft::cpu {
namespace {

using tree::FlatForest;
using tree::ForestView;
using tree::Node;

constexpr int32_t kBlockRows = 128;

// All rows take one step before any takes the next, so that their loads overlap. A row that has
// reached its leaf drops out of the list, with no branch. `cell(row, slot)` reads the block.
template <bool kPlain, class Cell>
void AddTree(const ForestView forest, uint32_t root, int32_t rows, const Cell cell, float* sums) {
  std::array<uint32_t, kBlockRows> places;
  std::array<int32_t, kBlockRows> walking;
  for (int32_t row = 0; row < rows; ++row) {
    places[row] = root;
    walking[row] = row;
  }
  for (int32_t count = forest.nodes[root].is_leaf() ? 0 : rows; count > 0;) {
    int32_t kept = 0;
    for (int32_t i = 0; i < count; ++i) {
      const int32_t row = walking[i];
      uint32_t& place = places[row];
      place +=
          forest.Step<kPlain>(forest.nodes[place], [&](uint32_t slot) { return cell(row, slot); });
      walking[kept] = row;
      kept += static_cast<int32_t>(!forest.nodes[place].is_leaf());
    }
    count = kept;
  }
  for (int32_t row = 0; row < rows; ++row) sums[row] += forest.nodes[places[row]].number();
}

template <class Cell>
void WalkBlock(const FlatForest& forest, const Prediction& prediction, int64_t begin, int64_t end,
               const Cell& cell) {
  const ForestView view = forest.View();
  const auto add_tree = forest.plain() ? AddTree<true, Cell> : AddTree<false, Cell>;
  std::array<float, kBlockRows> sums;
  SumTrees(forest, prediction, begin, end, sums.data(), [&](int32_t tree) {
    add_tree(view, forest.roots[tree], static_cast<int32_t>(end - begin), cell, sums.data());
  });
}

}  // namespace

void PredictByWalking(Context context, const FlatForest& forest, const Prediction& prediction) {
  const PageView page(prediction.page);
  const int32_t* columns = forest.columns.data();
  context.ParallelBlocks(page.rows(), kBlockRows, [&](int64_t begin, int64_t end, int) {
    WalkBlock(forest, prediction, begin, end,
              [=](int32_t row, uint32_t slot) { return page.At(begin + row, columns[slot]); });
  });
}

}  // namespace graft::cpu
