// Explanations straight from their definitions, in the shapes that abi/tree.h gives.
#pragma once

#include <vector>

#include "plugins/predictors/sample.h"

namespace graft::test {

// The first two try every set of features, so there can be only a few.
std::vector<double> ShapleyValues(const Sample& sample, bool absent_is_zero = false);
std::vector<double> ShapleyInteractions(const Sample& sample, bool absent_is_zero = false);
std::vector<double> PathAttributions(const Sample& sample, bool absent_is_zero = false);

}  // namespace graft::test
