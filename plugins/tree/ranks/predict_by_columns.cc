#include "tree/ranks/predict_by_columns.h"

#include <algorithm>
#include <vector>

#include "graft/sdk/link.h"
#include "graft/sdk/reduce.h"

namespace graft::tree {
namespace {

constexpr int64_t kWordRows = 64;
constexpr int64_t kMostWalks = 1 << 22;  // at once

// Some rows, each on its way down every tree. An item is one word of `went_right`.
struct Walks {
  ForestView forest;
  const int32_t* column_of_slot;  // in this rank's page, or -1
  PageView page;
  int64_t words;     // for each tree
  uint32_t* places;  // trees x words x kWordRows: the node reached, counted from the tree's root
  uint64_t* went_right;

  // Calls visit(the bit in the item's word, the row, its place, its node) for each row at a split.
  template <class Visit>
  GRAFT_HD void ForEachAtSplit(int64_t item, const Visit& visit) const {
    const Node* root = forest.nodes + forest.roots[item / words];
    const int64_t first = item % words * kWordRows;
    for (int64_t bit = 0; bit < Min(kWordRows, page.rows() - first); ++bit) {
      uint32_t& place = places[item * kWordRows + bit];
      if (!root[place].is_leaf()) visit(bit, first + bit, place, root[place]);
    }
  }

  GRAFT_HD float Leaf(int32_t tree, int64_t row) const {
    return forest.nodes[forest.roots[tree] + places[tree * words * kWordRows + row]].number();
  }
};

void Begin(Context context, Walks walks, int64_t items) {
  ForEach(context, items * kWordRows, [=] GRAFT_HD(int64_t walk) { walks.places[walk] = 0; });
}

// Takes each walk one level down. Returns whether any was not yet at a leaf.
bool Descend(Context context, Walks walks, int64_t items) {
  const int64_t unfinished = FindFirst(context, items, [=] GRAFT_HD(int64_t item) {
    bool any = false;
    uint64_t bits = 0;
    walks.ForEachAtSplit(item, [&](int64_t bit, int64_t row, uint32_t, Node node) {
      any = true;
      const int32_t column = walks.column_of_slot[walks.forest.Slot(node)];
      if (column >= 0)
        bits |= uint64_t{walks.forest.Side<false>(node, walks.page.At(row, column))} << bit;
    });
    walks.went_right[item] = bits;
    return any;
  });
  if (unfinished == Least::kNone) return false;
  context.SumOverRanks(walks.went_right, items, context.device());  // Only one rank sets each bit.
  const auto move = [=] GRAFT_HD(int64_t item) {
    walks.ForEachAtSplit(item, [&](int64_t bit, int64_t, uint32_t& place, Node node) {
      place += walks.forest.Jump(node) + (walks.went_right[item] >> bit & 1);
    });
  };
  ForEach(context, items, move, kWordRows);
  return true;
}

void AddLeaves(Context context, Walks walks, bool vectors, bool accumulate, Link link,
               View<float> margins) {
  ForEach(context, margins.rows(), [=] GRAFT_HD(int64_t row) {
    const ForestView& forest = walks.forest;
    for (int32_t output = 0; output < forest.outputs; ++output) {
      const int32_t* trees = forest.first_trees + (vectors ? 0 : output);
      float sum = accumulate ? margins(row, output) : forest.start_margins[output];
      for (int32_t tree = trees[0]; tree < trees[1]; ++tree) {
        const float leaf = walks.Leaf(tree, row);
        sum += vectors ? forest.LeafVector(tree, leaf)[output] : leaf;
      }
      margins(row, output) = sum;
    }
    ApplyLink(link, margins, row);
  });
}

}  // namespace

void PredictByColumns(Context context, const FlatForest& forest, const ForestView& view,
                      const Prediction& prediction) {
  std::vector<int32_t> columns;
  columns.reserve(forest.columns.size());
  for (const int32_t column : forest.columns) columns.push_back(prediction.places(column));
  const Buffer<int32_t> column_of_slot(context, columns);

  const int64_t rows = prediction.page.rows;
  const int64_t words = std::min(CeilDiv(rows, kWordRows),
                                 CeilDiv(kMostWalks, kWordRows * std::max(forest.trees(), 1)));
  const int64_t items = words * forest.trees();
  const Buffer<uint32_t> places(context, items * kWordRows);
  const Buffer<uint64_t> went_right(context, items);
  for (int64_t first = 0; first < rows; first += words * kWordRows) {
    const int64_t count = std::min(words * kWordRows, rows - first);
    const Walks walks{view,  column_of_slot.data(), PageView(RowsOf(prediction.page, first, count)),
                      words, places.data(),         went_right.data()};
    Begin(context, walks, items);
    while (Descend(context, walks, items)) {
    }
    AddLeaves(context, walks, forest.has_vectors(), prediction.accumulate,
              prediction.apply_link ? forest.link : Link::kIdentity,
              prediction.margins.Rows(first, count));
  }
  context.Wait();
}

}  // namespace graft::tree
