// TreeUpdater: turns gradients into trees.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graft/dmatrix.h"
#include "graft/objective.h"
#include "graft/tree.h"
#include "graft/view.h"

namespace graft {

// The arrays are rows x outputs and on the context's device, and each column is contiguous.
struct Round {
  int64_t number = 0;
  DMatrix* data = nullptr;  // the same in each round; every row has a positive weight
  View<const float> gradients = {};
  View<const float> hessians = {};
  View<float> margins = {};
  std::span<const Tree> old_trees = {};  // for an updater that revises
};

// 1. The core passes the training data through the DMatrix that `kInput` names, once.
// 2. Each round, Update grows trees for all outputs, and adds their leaves to the margins.
//
// A subclass states `static constexpr const char* kInput`: "binned", say, or "" for raw values.
class TreeUpdater {
 public:
  // A subclass that throws at a gradient or Hessian that is not finite may spare the core a pass.
  static constexpr bool kChecksGradients = false;
  // A subclass that revises returns a tree in place of each old one, and leaves the margins alone.
  static constexpr bool kRevises = false;

  virtual ~TreeUpdater() = default;

  virtual std::vector<Tree> Update(const Round& round) = 0;
};

}  // namespace graft
