#include "cpu/predict_walk.h"

#include "cpu/predict_block.h"
#include "graft/page_view.h"

namespace graft::cpu {
namespace {

using tree::FlatForest;
using tree::ForestView;
using tree::Node;

// `cell(row, column)` reads the block.
template <bool kPlain, class Cell>
void Walk(const ForestView forest, const Node* root, int64_t rows, const Cell cell, float* sums) {
  int64_t first = 0;
  const auto step = [&](int32_t row, uint32_t place) {
    return forest.Step<kPlain>(
        root[place], [&](uint32_t slot) { return cell(first + row, forest.columns[slot]); });
  };
  for (; first + kRowsTogether <= rows; first += kRowsTogether) {
    WalkTogether<kRowsTogether>(root, sums + first, step);
  }
  for (; first < rows; ++first) WalkTogether<1>(root, sums + first, step);
}

template <class Cell>
void WalkCells(const FlatForest& forest, int32_t tree, int64_t rows, const Cell& cell,
               float* sums) {
  const auto walk = forest.plain() ? Walk<true, Cell> : Walk<false, Cell>;
  walk(forest.View(), forest.Nodes(tree).data(), rows, cell, sums);
}

}  // namespace

void WalkTree(const FlatForest& forest, int32_t tree, const Page& page, int64_t begin, int64_t end,
              float* sums) {
  if (page.layout == GRAFT_DENSE) {
    const View<const float> block = View<const float>(page.values).Rows(begin, end - begin);
    WalkCells(forest, tree, end - begin, block, sums);
  } else {
    const auto cell = [view = PageView(page), begin](int64_t row, int32_t column) {
      return view.At(begin + row, column);
    };
    WalkCells(forest, tree, end - begin, cell, sums);
  }
}

void PredictByWalking(Context context, const FlatForest& forest, const Prediction& prediction) {
  const Page& page = prediction.page;
  context.ParallelBlocks(page.rows, kBlockRows, [&](int64_t begin, int64_t end, int) {
    SumTrees(forest, prediction, begin, end,
             [&](int32_t tree, float* sums) { WalkTree(forest, tree, page, begin, end, sums); });
  });
}

}  // namespace graft::cpu
