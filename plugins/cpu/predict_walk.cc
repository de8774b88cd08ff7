#include "cpu/predict_walk.h"

#include <algorithm>
#include <span>
#include <vector>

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

// Of rising columns, about one for each cache line that they take up in a row.
std::vector<int32_t> OneToALine(std::vector<int32_t> columns) {
  const auto line = [](int32_t column) { return column / (64 / sizeof(float)); };
  columns.erase(std::ranges::unique(columns, {}, line).begin(), columns.end());
  return columns;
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

void PredictByStreaming(Context context, const FlatForest& forest, const Prediction& prediction) {
  const Page& page = prediction.page;
  const View<const float> cells = page.values;
  const std::vector<int32_t> lines = OneToALine(forest.columns);
  const auto share = [&](int32_t tree) { return lines.size() * tree / forest.trees(); };
  context.ParallelBlocks(page.rows, kBlockRows / 4, [&](int64_t begin, int64_t end, int) {
    for (int64_t first = begin; first < end; first += kRowsTogether) {
      const int64_t next = std::min(first + kRowsTogether, end);
      SumTrees(forest, prediction, first, next, [&](int32_t tree, float* sums) {
        const std::span ahead(lines.begin() + share(tree), lines.begin() + share(tree + 1));
        for (int64_t row = next; row < std::min(next + kRowsTogether, page.rows); ++row) {
          for (const int32_t column : ahead) __builtin_prefetch(&cells(row, column), 0, 2);
        }
        WalkTree(forest, tree, page, first, next, sums);
      });
    }
  });
}

}  // namespace graft::cpu
