#pragma once

#include <vector>

#include "graft/view.h"

namespace graft {

// A host array of any strides, with each column contiguous.
inline std::vector<float> ToColumnMajor(View<const float> values) {
  std::vector<float> packed(values.rows() * values.columns());
  for (int64_t column = 0; column < values.columns(); ++column) {
    for (int64_t row = 0; row < values.rows(); ++row) {
      packed[column * values.rows() + row] = values(row, column);
    }
  }
  return packed;
}

}  // namespace graft
