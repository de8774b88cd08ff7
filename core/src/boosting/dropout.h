// Dropout (Rashmi and Gilad-Bachrach, "DART", 2015): a round fits what is left with some trees
// dropped, and then it and they share the weight.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graft/model.h"
#include "parameters/options.h"

namespace graft {

// The trees that the model's next round drops, rising. Those before `first` are never dropped.
std::vector<int64_t> ChooseDropped(const Model& model, int64_t first, const DropoutOptions& options,
                                   int64_t seed);

// Once that round is in the model, weighs its trees and the dropped ones.
void Reweigh(Model& model, std::span<const int64_t> dropped, const DropoutOptions& options);

}  // namespace graft
