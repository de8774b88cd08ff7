#include "tree/forest.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <span>
#include <string>

#include "graft/sdk/link.h"

namespace graft::tree {
namespace {

using std::to_string;

void CheckTrees(const Forest& forest, bool vectors) {
  constexpr int32_t kVectorTreeNodes = 1 << 25;  // so that a float can number the leaves
  int64_t nodes = 0;
  for (int64_t index = 0; const Tree& tree : forest.trees) {
    const int64_t end = int64_t{tree.output} + tree.leaf_size;
    if (tree.output < 0 || tree.leaf_size < 1 || end > std::ssize(forest.base_scores)) {
      throw Error("tree " + to_string(index) + " adds to " + to_string(tree.leaf_size) +
                  " output(s) from number " + to_string(tree.output) + ", but the forest has " +
                  to_string(forest.base_scores.size()));
    }
    if (tree.nodes() == 0) throw Error("tree " + to_string(index) + " has no nodes");
    if (vectors && tree.nodes() > kVectorTreeNodes) {
      throw Error("tree " + to_string(index) + " has " + to_string(tree.nodes()) +
                  " nodes, and the limit with vector leaves is 2^25");
    }
    nodes += int64_t{tree.nodes()} * (vectors ? std::ssize(forest.base_scores) : 1);
    ++index;
  }
  if (nodes >= std::numeric_limits<int32_t>::max()) {
    throw Error("the forest has " + to_string(nodes) + " nodes, and the limit is 2^31");
  }
}

std::vector<int32_t> UsedColumns(std::span<const Tree> trees) {
  std::vector<int32_t> columns;
  for (const Tree& tree : trees) {
    for (int32_t node = 0; node < tree.nodes(); ++node) {
      if (!tree.IsLeaf(node)) columns.push_back(tree.feature[node]);
    }
  }
  std::ranges::sort(columns);
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
  return columns;
}

// An infinite cell counts as the largest or smallest float. Moving the two thresholds that could
// tell the difference spares clamping every cell.
float ThresholdOf(const Tree& tree, int32_t node) {
  using Limits = std::numeric_limits<float>;
  const float threshold = tree.threshold[node];
  if (threshold == Limits::lowest()) return -Limits::infinity();
  return threshold == Limits::infinity() ? Limits::quiet_NaN() : threshold;
}

// Adds to `flat` whatever the split needs beyond its eight bytes.
Node PackSplit(const Tree& tree, int32_t node, uint32_t jump, FlatForest& flat) {
  const uint32_t slot = flat.View().SlotOf(tree.feature[node]);
  const bool missing_left = tree.missing_left[node] != 0;
  const float threshold = ThresholdOf(tree, node);
  const std::span<const int32_t> codes = tree.Categories(node);
  const int64_t first = std::ssize(flat.categories);

  if (slot >> Node::kSlotBits == 0 && jump >> Node::kJumpBits == 0) {
    if (codes.empty()) {
      return Node::Pack(Node::kNumber, slot, jump, missing_left,
                        std::bit_cast<uint32_t>(threshold));
    }
    const uint32_t words = codes.back() / 32 + 1;
    if (words >> Node::kWordCountBits == 0 && first >> (32 - Node::kWordCountBits) == 0) {
      flat.categories.resize(first + words);
      for (const int32_t code : codes) flat.categories[first + code / 32] |= 1U << code % 32;
      return Node::Pack(Node::kBitSet, slot, jump, missing_left,
                        first << Node::kWordCountBits | words);
    }
  }
  flat.categories.insert(flat.categories.end(), codes.begin(), codes.end());
  flat.large_splits.push_back({slot, jump, threshold, first, std::ssize(flat.categories)});
  return Node::Pack(Node::kLarge, 0, 0, missing_left, flat.large_splits.size() - 1);
}

// The outputs that the tree does not add to get -0, which leaves every sum as it was.
void AppendLeafVector(const Tree& tree, int32_t node, FlatForest& flat) {
  const size_t first = flat.leaf_vectors.size();
  flat.leaf_vectors.resize(first + flat.View().leaf_stride(), -0.0F);
  std::copy_n(&tree.values[int64_t{node} * tree.leaf_size], tree.leaf_size,
              &flat.leaf_vectors[first + tree.output]);
}

void Append(const Tree& tree, bool vectors, FlatForest& flat) {
  std::vector<int32_t>& queue = flat.model_nodes;
  queue.push_back(0);
  int32_t leaves = 0;
  for (size_t place = flat.nodes.size(); place < queue.size(); ++place) {
    const int32_t node = queue[place];
    flat.covers.push_back(tree.cover[node]);
    if (!tree.IsLeaf(node)) {
      flat.nodes.push_back(PackSplit(tree, node, queue.size() - place, flat));
      queue.push_back(tree.left[node]);
      queue.push_back(tree.right[node]);
    } else if (vectors) {
      flat.nodes.push_back(Node::Leaf(static_cast<float>(leaves++)));
      AppendLeafVector(tree, node, flat);
    } else {
      flat.nodes.push_back(Node::Leaf(tree.values[node]));
    }
  }
  flat.roots.push_back(flat.nodes.size());
}

// `what` names the results, and `width` is how many a row must have.
void CheckResults(const Page& page, const char* what, View<float> results, int64_t width) {
  if (results.rows() != page.rows || results.columns() != width) {
    throw Error(std::string("the ") + what + " are " + to_string(results.rows()) + " x " +
                to_string(results.columns()) + ", but the page and the loaded forest need " +
                to_string(page.rows) + " x " + to_string(width));
  }
}

void CheckPage(const FlatForest& forest, const Page& page) {
  if (page.layout == GRAFT_DENSE && forest.slots() > 0 &&
      forest.columns.back() >= page.values.shape[1]) {
    throw Error("the forest reads column " + to_string(forest.columns.back()) +
                ", but the page has " + to_string(page.values.shape[1]) + " column(s)");
  }
}

}  // namespace

FlatForest::FlatForest(const Forest& forest)
    : columns(UsedColumns(forest.trees)), link(forest.link) {
  const bool vectors =
      std::ranges::any_of(forest.trees, [](const Tree& tree) { return tree.leaf_size > 1; });
  CheckTrees(forest, vectors);
  for (int64_t output = 0; output < std::ssize(forest.base_scores); ++output) {
    start_margins.push_back(StartMargin(link, forest.base_scores, output));
  }

  std::vector<std::vector<int32_t>> members(vectors ? 1 : outputs());
  for (int32_t index = 0; const Tree& tree : forest.trees) {
    members[vectors ? 0 : tree.output].push_back(index++);
  }
  for (const std::vector<int32_t>& group : members) {
    for (const int32_t index : group) Append(forest.trees[index], vectors, *this);
    model_trees.insert(model_trees.end(), group.begin(), group.end());
    first_trees.push_back(trees());
  }
}

FlatSplit FlatForest::Unpack(Node node) const {
  if (node.kind() == Node::kLarge) {
    const LargeSplit& large = large_splits[node.payload];
    return {large.slot,
            large.jump,
            node.missing_left(),
            large.threshold,
            {categories.begin() + large.begin, categories.begin() + large.end}};
  }
  FlatSplit split{node.slot(), node.jump(), node.missing_left(), node.number(), {}};
  if (node.kind() == Node::kBitSet) {
    for (uint32_t word = 0; word < node.word_count(); ++word) {
      for (uint32_t bits = categories[node.first_word() + word]; bits != 0; bits &= bits - 1) {
        split.codes.push_back(word * 32 + std::countr_zero(bits));
      }
    }
  }
  return split;
}

ForestView FlatForest::View() const {
  return {nodes.data(),
          large_splits.data(),
          categories.data(),
          roots.data(),
          first_trees.data(),
          columns.data(),
          start_margins.data(),
          leaf_vectors.data(),
          model_trees.data(),
          model_nodes.data(),
          slots(),
          outputs()};
}

void FlatForest::CheckShapes(const Prediction& prediction) const {
  CheckResults(prediction.page, "margins", prediction.margins, outputs());
  if (prediction.places.empty()) CheckPage(*this, prediction.page);
}

void FlatForest::CheckShapes(const Explanation& explanation) const {
  const int64_t line = explanation.columns + 1;
  const int64_t lines = explanation.kind == Explained::kInteractions ? line : 1;
  CheckPage(*this, explanation.page);
  CheckResults(explanation.page, "explanations", explanation.out,
               explanation.kind == Explained::kLeaves ? trees() : outputs() * lines * line);
  if (explanation.kind != Explained::kLeaves && slots() > 0 &&
      columns.back() >= explanation.columns) {
    throw Error("the forest reads column " + to_string(columns.back()) +
                ", but the explanations have " + to_string(explanation.columns) + " column(s)");
  }
}

}  // namespace graft::tree
