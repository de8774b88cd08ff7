// One tree, as an item of `learner.gradient_booster.model.trees`.
#pragma once

#include <cstdint>

#include "graft/tree.h"
#include "model/json_reader.h"
#include "model/json_writer.h"

namespace graft {

// The tree must have passed CheckTree.
void WriteTree(json::Writer& out, const Tree& tree, int64_t id, int64_t columns, int32_t outputs);
// Checks the tree against a model of this shape.
Tree ReadTree(const json::Node& in, int32_t output, int64_t columns, int32_t outputs);

}  // namespace graft
