// The rows and features of a tree, and how finely its gradients are rounded.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "oracle/task.h"
#include "tree/sums.h"

namespace graft::oracle {

int HighestExponent(std::span<const float> values);

// Whether each row is in the sample. Gradient-based sampling also scales the task's gradients.
std::vector<bool> SampleRows(Task& task);

// Whether the search adds up wide sums.
bool IsWide(const Task& task);

// Those that a node may split on. `above` are the ones that its ancestors did.
std::vector<int32_t> SampleFeatures(const Task& task, uint64_t path,
                                    const std::vector<int32_t>& above);

}  // namespace graft::oracle
