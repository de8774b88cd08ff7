// The vector loops of prediction by bytes. Plane p of a block starts at byte p * kBlockRows, and
// planes and sums are aligned to 64 bytes.
#pragma once

#include <cstdint>
#include <span>

#include "cpu/predict_byte_forest.h"
#include "graft/view.h"

namespace graft::cpu {

// Whether the processor has vectors. If not, the functions below must not be called.
bool HasVectors();

// Fills the planes from up to kBlockRows rows. `columns` has the column of each slot.
void EncodeDense(const ByteForest& forest, std::span<const int32_t> columns,
                 View<const float> block, uint8_t* planes);

// Adds a leaf to each of kBlockRows sums.
void AddStepTree(const StepTree& tree, const uint8_t* planes, float* sums);

}  // namespace graft::cpu
