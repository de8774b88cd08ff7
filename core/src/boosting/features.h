#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "graft/dmatrix.h"
#include "team/column_shares.h"

namespace graft {

// Raw values as a predictor takes them: in a model's columns, and on the device.
struct Features {
  std::unique_ptr<DMatrix> matrix;
  std::vector<int32_t> held;  // if ranks hold different columns: ColumnShare::places

  View<const int32_t> places() const { return {held.data(), std::ssize(held)}; }
};

}  // namespace graft
