#include "model/tree_json.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "fail.h"
#include "model/check_tree.h"

namespace graft {
namespace {

// The root's parent, and a deleted node's feature.
constexpr int32_t kNone = std::numeric_limits<int32_t>::max();

bool SiblingsAreAdjacent(const Tree& tree) {
  return std::ranges::equal(tree.left, tree.right, [](int32_t left, int32_t right) {
    return left < 0 || right == left + 1;
  });
}

Tree NumberedByLevel(const Tree& tree) {
  Tree result;
  result.output = tree.output;
  std::vector<int32_t> order = {0};
  for (size_t next = 0; next < order.size(); ++next) {
    const int32_t node = order[next];
    const bool leaf = tree.IsLeaf(node);
    const auto first_child = static_cast<int32_t>(order.size());
    if (!leaf) order.insert(order.end(), {tree.left[node], tree.right[node]});
    result.left.push_back(leaf ? -1 : first_child);
    result.right.push_back(leaf ? -1 : first_child + 1);
    std::ranges::copy(tree.Categories(node), std::back_inserter(result.categories));
    result.category_offsets.push_back(std::ssize(result.categories));
    result.feature.push_back(tree.feature[node]);
    result.threshold.push_back(tree.threshold[node]);
    result.missing_left.push_back(tree.missing_left[node]);
    result.values.push_back(tree.values[node]);
    result.gain.push_back(tree.gain[node]);
    result.cover.push_back(tree.cover[node]);
  }
  return result;
}

void WriteMembers(json::Writer& out, const Tree& tree, int64_t id, int64_t columns) {
  std::vector<int32_t> parents(tree.nodes(), kNone);
  std::vector<int32_t> by_category;
  for (int32_t node = 0; node < tree.nodes(); ++node) {
    if (!tree.IsLeaf(node)) parents[tree.left[node]] = parents[tree.right[node]] = node;
    if (!tree.Categories(node).empty()) by_category.push_back(node);
  }
  const auto deleted = [&](int32_t node) { return node > 0 && parents[node] == kNone; };
  const auto each_node = [&](const char* key, const auto& property) {
    out.ArrayMember(key, [&] {
      for (int32_t node = 0; node < tree.nodes(); ++node) out.Value(property(node));
    });
  };

  out.Member("base_weights", tree.values);
  out.Member("categories", tree.categories);
  out.Member("categories_nodes", by_category);
  out.ArrayMember("categories_segments", [&] {
    for (const int32_t node : by_category) out.Value(tree.category_offsets[node]);
  });
  out.ArrayMember("categories_sizes", [&] {
    for (const int32_t node : by_category) out.Value(tree.Categories(node).size());
  });
  each_node("default_left", [&](int32_t n) { return deleted(n) || tree.missing_left[n] != 0; });
  out.Member("id", id);
  out.Member("left_children", tree.left);
  out.Member("loss_changes", tree.gain);
  each_node("parents", [&](int32_t n) { return deleted(n) ? 0 : parents[n]; });
  out.Member("right_children", tree.right);
  each_node("split_conditions",
            [&](int32_t n) { return tree.IsLeaf(n) ? tree.values[n] : tree.threshold[n]; });
  each_node("split_indices", [&](int32_t n) {
    if (deleted(n)) return kNone;
    return tree.IsLeaf(n) ? 0 : tree.feature[n];
  });
  each_node("split_type", [&](int32_t n) { return !tree.Categories(n).empty(); });
  out.Member("sum_hessian", tree.cover);
  out.Member("tree_param", [&] {
    out.Member("num_deleted", std::to_string(std::ranges::count(parents, kNone) - 1));
    out.Member("num_feature", std::to_string(columns));
    out.Member("num_nodes", std::to_string(tree.nodes()));
    out.Member("size_leaf_vector", "1");
  });
}

template <class T>
std::vector<T> ReadArray(const json::Node& in, int64_t count) {
  std::vector<T> items = in.Numbers<T>();
  if (std::ssize(items) != count) in.Reject("expected {} items, found {}", count, items.size());
  return items;
}

// The file lists the categorical nodes in rising order, and their categories end to end.
void ReadCategories(const json::Node& in, Tree& tree) {
  const auto types = ReadArray<int32_t>(in["split_type"], tree.nodes());
  const auto categories = in["categories"].Numbers<int32_t>();
  const auto nodes = in["categories_nodes"].Numbers<int32_t>();
  const auto starts = ReadArray<int64_t>(in["categories_segments"], std::ssize(nodes));
  const auto sizes = ReadArray<int64_t>(in["categories_sizes"], std::ssize(nodes));

  size_t listed = 0;
  std::span<const int32_t> unread = categories;
  for (int32_t node = 0; node < tree.nodes(); ++node) {
    std::span<const int32_t> own;
    if (listed < nodes.size() && nodes[listed] == node) {
      if (starts[listed] != unread.data() - categories.data() || sizes[listed] < 0 ||
          sizes[listed] > std::ssize(unread)) {
        in.Reject("node {}'s segment of `categories` is out of place", node);
      }
      own = unread.first(sizes[listed++]);
      unread = unread.subspan(own.size());
    }
    if (!tree.IsLeaf(node)) {
      if (types[node] != (own.empty() ? 0 : 1)) {
        in.Reject("node {} has split_type {} and {} categories", node, types[node], own.size());
      }
      tree.categories.insert(tree.categories.end(), own.begin(), own.end());
    }
    tree.category_offsets.push_back(std::ssize(tree.categories));
  }
  if (listed < nodes.size()) in["categories_nodes"].Reject("expected nodes in rising order");
}

// Moves leaf values to their own array, and clears what the file holds where it has no meaning.
void Normalise(Tree& tree) {
  for (int32_t node = 0; node < tree.nodes(); ++node) {
    float& threshold = tree.threshold[node];
    tree.values[node] = json::Finite(tree.values[node]);
    tree.gain[node] = json::Finite(tree.gain[node]);
    tree.cover[node] = json::Finite(tree.cover[node]);
    if (tree.IsLeaf(node)) {
      tree.values[node] = threshold;
      tree.feature[node] = 0;
      tree.missing_left[node] = 0;
      tree.gain[node] = 0;
    }
    if (tree.IsLeaf(node) || !tree.Categories(node).empty()) threshold = 0;
    if (std::isinf(threshold)) threshold = json::Finite(threshold);
  }
}

}  // namespace

void WriteTree(json::Writer& out, const Tree& tree, int64_t id, int64_t columns, int32_t outputs) {
  try {
    CheckTree(tree, columns, outputs);
  } catch (const Error& error) {
    Fail("tree {}: {}", id, error.what());
  }
  if (tree.leaf_size != 1) Fail("tree {} has vector leaves, which cannot be saved yet", id);
  // XGBoost takes a right child to be the left one plus one, whatever the file says.
  if (SiblingsAreAdjacent(tree)) {
    out.Value([&] { WriteMembers(out, tree, id, columns); });
  } else {
    out.Value([&] { WriteMembers(out, NumberedByLevel(tree), id, columns); });
  }
}

Tree ReadTree(const json::Node& in, int32_t output, int64_t columns, int32_t outputs) {
  const json::Node shape = in["tree_param"];
  if (shape["size_leaf_vector"].Integer(0, kNone) > 1) {
    Fail("vector leaves are not supported yet (train with multi_strategy=one_output_per_tree)");
  }
  if (const int64_t own = shape["num_feature"].Integer(0, kNone); own != columns) {
    shape.Reject("num_feature is {}, but the model's is {}", own, columns);
  }
  const int64_t nodes = shape["num_nodes"].Integer(1, kNone);

  Tree tree;
  tree.output = output;
  tree.left = ReadArray<int32_t>(in["left_children"], nodes);
  tree.right = ReadArray<int32_t>(in["right_children"], nodes);
  tree.feature = ReadArray<int32_t>(in["split_indices"], nodes);
  tree.threshold = ReadArray<float>(in["split_conditions"], nodes);
  for (const int32_t left : ReadArray<int32_t>(in["default_left"], nodes)) {
    tree.missing_left.push_back(left != 0 ? 1 : 0);
  }
  tree.values = ReadArray<float>(in["base_weights"], nodes);
  tree.gain = ReadArray<float>(in["loss_changes"], nodes);
  tree.cover = ReadArray<float>(in["sum_hessian"], nodes);
  ReadCategories(in, tree);
  Normalise(tree);
  try {
    CheckTree(tree, columns, outputs);
  } catch (const Error& error) {
    in.Reject("{}", error.what());
  }
  return tree;
}

}  // namespace graft
