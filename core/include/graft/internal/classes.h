// How a model numbers its classes.
#pragma once

#include <vector>

#include "graft/dataset.h"
#include "graft/model.h"

namespace graft {

// Whether it has an output for each class.
inline bool IsMulticlass(const Model& model) {
  return model.link == Link::kSoftmax || model.link == Link::kArgmax;
}

// The labels as the model's metrics see them, target by target: a class is the model's number for
// it. Throws at one that the model lacks.
GRAFT_API std::vector<float> EncodeLabels(const Dataset& data, const Model& model);

}  // namespace graft
