#pragma once

#include <cstdint>
#include <span>

namespace graft {

// A node's part of Tree::values, which is constant if the tree is.
auto ValuesAt(auto& tree, int32_t node) {
  return std::span(tree.values).subspan(int64_t{node} * tree.leaf_size, tree.leaf_size);
}

}  // namespace graft
