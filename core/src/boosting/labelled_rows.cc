#include "boosting/labelled_rows.h"

#include <algorithm>

#include "boosting/classes.h"
#include "data/column_major.h"
#include "fail.h"

namespace graft {

LabelledRows::LabelledRows(const UsableRows& rows, const Model& model, Context context)
    : context_(context),
      count_(rows.info().rows),
      link_(model.link),
      origins_(rows.origins),
      labels_(context, EncodeLabels(rows, model)),
      weights_(context, ToColumnMajor(rows.info().weights)),
      bounds_(context, ToColumnMajor(rows.info().label_bounds)),
      groups_(context, GroupStarts(rows)),
      base_margins_(context, ToColumnMajor(BaseMargins(rows.info(), model))),
      margins_(context, count_ * model.outputs()) {}

void LabelledRows::Restart(const Model& model, Predictor& predictor) {
  if (base_margins_.size() > 0) {
    return context_.Copy(margins_.data(), base_margins_.data(), margins_.size());
  }
  // Only a predictor knows the links, and a forest of no trees reads no features.
  predictor.Load({{}, model.base_scores, model.link});
  predictor.Predict({DensePage({nullptr, count_, 0, context_.device()}), margins()});
}

void LabelledRows::Advance(DMatrix& features, const Predictor& predictor) {
  for (int64_t index = 0; index < features.Info().pages; ++index) {
    const Page page = features.ReadPage(index);
    predictor.Predict({page, margins().Rows(page.first_row, page.rows), /*accumulate=*/true});
  }
}

Rows LabelledRows::rows() const {
  Rows rows{sizeof(Rows),
            ViewOf(labels_),
            ViewOf(weights_),
            margins(),
            static_cast<int32_t>(link_),
            ViewOf(bounds_),
            {},
            {}};
  if (groups_.size() > 0) rows.groups = View(groups_.data(), groups_.size(), 1, context_.device());
  if (!origins_.empty()) rows.origins = View(origins_.data(), count_);
  return rows;
}

View<float> LabelledRows::ViewOf(const Buffer<float>& buffer) const {
  if (buffer.size() == 0) return {};
  return View<float>::ColumnMajor(buffer.data(), count_, buffer.size() / count_, context_.device());
}

View<const float> BaseMargins(const MatrixInfo& info, const Model& model) {
  const View<const float> given = info.base_margins;
  const bool offset =
      std::ranges::count(model.parameters, Parameters::value_type("offset", "true")) > 0;
  if (given.empty()) {
    if (offset && info.rows > 0) Fail("the model takes an offset, so the data needs base margins");
    return {};
  }
  if (offset && given.columns() == 1) {
    return {given.data(), given.rows(), model.outputs(), given.row_stride(), 0, given.device()};
  }
  if (given.columns() != model.outputs()) {
    Fail("there are {} base margins a row, but the model has {} outputs", given.columns(),
         model.outputs());
  }
  return given;
}

}  // namespace graft
