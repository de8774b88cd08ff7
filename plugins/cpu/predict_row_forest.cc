#include "cpu/predict_row_forest.h"

#include <bit>
#include <cmath>

namespace graft::cpu {
namespace {

using tree::FlatForest;
using tree::FlatSplit;

constexpr int32_t kMostColumns = 1 << 22;
constexpr size_t kMostSetWords = 1 << 24;

std::vector<RowForest::Categorical> CategoricalsOf(const FlatForest& forest) {
  std::vector<uint32_t> codes(forest.slots());
  for (const tree::Node node : forest.nodes) {
    if (node.kind() != tree::Node::kBitSet) continue;
    codes[node.slot()] = std::max(codes[node.slot()], forest.Unpack(node).codes.back() + 1);
  }
  std::vector<RowForest::Categorical> found;
  for (uint32_t slot = 0; slot < codes.size(); ++slot) {
    if (codes[slot] > 0) found.push_back({slot, codes[slot]});
  }
  return found;
}

RowForest::Node ByNumber(const FlatSplit& split, uint32_t plane) {
  return {static_cast<uint16_t>(split.slot + (split.missing_left ? 0 : plane)),
          static_cast<uint16_t>(split.jump),
          std::bit_cast<uint32_t>(std::isnan(split.threshold) ? INFINITY : split.threshold)};
}

RowForest::Node BySet(const FlatSplit& split, RowForest& forest) {
  const auto column =
      std::ranges::lower_bound(forest.categoricals, split.slot, {}, &RowForest::Categorical::slot);
  const size_t first = forest.sets.size();
  const uint32_t missing = column->PlaceOf(kMissing);
  forest.sets.resize(first + missing / 32 + 1);
  const auto add = [&](uint32_t place) { forest.sets[first + place / 32] |= 1U << place % 32; };
  std::ranges::for_each(split.codes, add);
  if (!split.missing_left) add(missing);
  return {static_cast<uint16_t>(forest.first_place() + (column - forest.categoricals.begin())),
          static_cast<uint16_t>(split.jump), static_cast<uint32_t>(32 * first)};
}

}  // namespace

RowForest::RowForest(const FlatForest& forest)
    : plane(forest.slots() + 1), categoricals(CategoricalsOf(forest)) {
  const int32_t last_column = forest.columns.empty() ? 0 : forest.columns.back();
  if (!forest.large_splits.empty() || last_column >= kMostColumns ||
      first_place() + categoricals.size() > UINT16_MAX) {
    return;
  }
  slots.assign(last_column + 2, forest.slots());
  for (int32_t slot = 0; slot < forest.slots(); ++slot) slots[forest.columns[slot]] = slot;

  for (const tree::Node node : forest.nodes) {
    if (node.is_leaf()) {
      nodes.push_back({static_cast<uint16_t>(forest.slots()), 0, node.payload});
    } else {
      const FlatSplit split = forest.Unpack(node);
      nodes.push_back(split.codes.empty() ? ByNumber(split, plane) : BySet(split, *this));
    }
    if (sets.size() > kMostSetWords) {
      nodes = std::vector<Node>();
      sets = std::vector<uint32_t>();
      return;
    }
  }
}

}  // namespace graft::cpu
