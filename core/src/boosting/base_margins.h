// The margins from which some rows start, in place of the model's base scores.
#pragma once

#include <vector>

#include "graft/dmatrix.h"
#include "graft/model.h"

namespace graft {

// Whether the model was trained with offset=true.
bool TakesOffset(const Model& model);

class BaseMargins {
 public:
  BaseMargins() = default;
  // It may borrow the rows' array. Throws if the model takes an offset and there is none.
  BaseMargins(const MatrixInfo& info, const Model& model);

  // Rows x outputs, or none.
  View<const float> view() const {
    return padded_.empty()
               ? given_
               : View<const float>::ColumnMajor(padded_.data(), given_.rows(), given_.columns());
  }

 private:
  View<const float> given_;
  std::vector<float> padded_;
};

}  // namespace graft
