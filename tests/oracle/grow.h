// Grows one tree, a node at a time, with each node's sums taken afresh from its own rows.
#pragma once

#include "graft/tree.h"
#include "graft/view.h"
#include "oracle/task.h"

namespace graft::oracle {

struct Grown {
  Tree tree;
  bool wide = false;  // whether its search had wide sums
};

// Also adds the tree to the margins, which are rows x its outputs.
Grown Grow(Task task, View<float> margins);

}  // namespace graft::oracle
