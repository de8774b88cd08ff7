#include "boosting/labelled_rows.h"

#include "boosting/base_margins.h"
#include "boosting/classes.h"
#include "data/column_major.h"
#include "data/pass.h"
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
      base_margins_(context, ToColumnMajor(BaseMargins(rows.info(), model).view())),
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
  ForEachPage(features, context_, [&](const Page& page) {
    predictor.Predict({page, margins().Rows(page.first_row, page.rows), /*accumulate=*/true});
  });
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

}  // namespace graft
