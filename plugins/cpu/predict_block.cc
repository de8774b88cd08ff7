#include "cpu/predict_block.h"

#include <cstring>

#include "graft/sdk/launch.h"

namespace graft::cpu {
namespace {

constexpr int32_t kRun = tree::ForestView::kLeafRun;
using Run = float __attribute__((vector_size(kRun * sizeof(float))));

// A run of a row's outputs stays in a register while every tree adds to it.
GRAFT_VECTORISED void AddRuns(const tree::ForestView forest, int32_t first, int32_t count,
                              const float* numbers, View<float> margins) {
  std::array<const float*, kVectorTrees> leaves{};
  for (int64_t row = 0; row < margins.rows(); ++row) {
    for (int32_t k = 0; k < count; ++k) {
      leaves[k] = forest.LeafVector(first + k, numbers[k * kBlockRows + row]);
    }
    for (int32_t output = 0; output < forest.outputs; output += kRun) {
      const int32_t size = std::min(kRun, forest.outputs - output);
      const bool whole = size == kRun && margins.column_stride() == 1;
      Run sums{};
      if (whole) {
        std::memcpy(&sums, &margins(row, output), sizeof sums);
      } else {
        for (int32_t i = 0; i < size; ++i) sums[i] = margins(row, output + i);
      }
      for (int32_t k = 0; k < count; ++k) {
        Run values;
        std::memcpy(&values, leaves[k] + output, sizeof values);
        sums += values;
      }
      if (whole) {
        std::memcpy(&margins(row, output), &sums, sizeof sums);
      } else {
        for (int32_t i = 0; i < size; ++i) margins(row, output + i) = sums[i];
      }
    }
  }
}

}  // namespace

void AddLeafVectors(const tree::ForestView& forest, int32_t first, int32_t count,
                    const float* numbers, View<float> margins) {
  AddRuns(forest, first, count, numbers, margins);
}

}  // namespace graft::cpu
