#include "boosting/base_margins.h"

#include <algorithm>

#include "graft/detail/fail.h"
#include "graft/internal/classes.h"

namespace graft {

bool TakesOffset(const Model& model) {
  return std::ranges::count(model.parameters, Parameters::value_type("offset", "true")) > 0;
}

BaseMargins::BaseMargins(const MatrixInfo& info, const Model& model) : given_(info.base_margins) {
  if (given_.empty()) {
    if (TakesOffset(model) && info.rows > 0)
      Fail("the model takes an offset, so the data needs base margins");
    return;
  }
  if (given_.columns() == model.outputs()) return;
  if (!TakesOffset(model) || given_.columns() != 1) {
    Fail("there are {} base margins a row, but the model has {} outputs", given_.columns(),
         model.outputs());
  }
  if (IsMulticlass(model)) {
    Fail("an offset that is the same for each class changes nothing: give one a class, or none");
  }
  // One offset moves every prediction. Under the gaps link, that takes only the first margin.
  given_ = {given_.data(), info.rows, model.outputs(), given_.row_stride(), 0, given_.device()};
  if (model.link != Link::kGaps) return;
  padded_.resize(info.rows * model.outputs());
  for (int64_t row = 0; row < info.rows; ++row) padded_[row] = given_(row);
}

}  // namespace graft
