#include "boosting/labelled_rows.h"

#include "boosting/classes.h"
#include "data/column_major.h"
#include "fail.h"

namespace graft {

LabelledRows::LabelledRows(const MatrixInfo& info, const Model& model, Context context)
    : context_(context),
      count_(info.rows),
      link_(model.link),
      labels_(context, EncodeLabels(info, model)),
      weights_(context, ToColumnMajor(info.weights)),
      margins_(context, info.rows * model.outputs()) {}

void LabelledRows::Start(const RowInfo& info, const Model& model, Predictor& predictor) {
  if (const View<const float> given = BaseMargins(info, model); !given.empty()) {
    margins_.Upload(ToColumnMajor(given));
    return;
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
  return {sizeof(Rows),
          ViewOf(labels_),
          ViewOf(weights_),
          margins(),
          static_cast<int32_t>(link_),
          {},
          {},
          {}};
}

View<float> LabelledRows::ViewOf(const Buffer<float>& buffer) const {
  if (buffer.size() == 0) return {};
  return View<float>::ColumnMajor(buffer.data(), count_, buffer.size() / count_, context_.device());
}

View<const float> BaseMargins(const RowInfo& info, const Model& model) {
  if (!info.base_margins.empty() && info.base_margins.columns() != model.outputs()) {
    Fail("there are {} base margins a row, but the model has {} outputs",
         info.base_margins.columns(), model.outputs());
  }
  return info.base_margins;
}

}  // namespace graft
