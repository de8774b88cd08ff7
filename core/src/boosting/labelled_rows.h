// One set's labels, weights, groups and margins, on the device, as objectives and metrics take
// them.
#pragma once

#include <span>
#include <vector>

#include "boosting/features.h"
#include "data/usable_rows.h"
#include "graft/buffer.h"
#include "graft/dmatrix.h"
#include "graft/model.h"
#include "graft/predictor.h"

namespace graft {

inline int64_t PredictionWidth(Link link, int64_t outputs) {
  return link == Link::kArgmax ? 1 : outputs;
}

class LabelledRows {
 public:
  // The margins have no values until Restart.
  LabelledRows(const UsableRows& rows, const Model& model, Context context);

  // Sets the margins to the rows' base margins, or else to the model's base scores. That replaces
  // the predictor's forest.
  void Restart(const Model& model, Predictor& predictor);
  // Adds the predictor's trees. `features` are these rows'.
  void Advance(const Features& features, const Predictor& predictor);

  View<float> margins() const {
    return View<float>::ColumnMajor(margins_.data(), count_, outputs_, context_.device());
  }
  Rows rows() const;

  // These two are row by row, in the order of the user's `given_rows`. A row that is not among
  // these reads `absent`. The second replaces the predictor's forest.
  std::vector<float> Margins(int64_t given_rows, float absent) const;
  std::vector<float> Predictions(int64_t given_rows, const Model& model,
                                 Predictor& predictor) const;

 private:
  std::vector<float> Download(View<const float> values, int64_t given_rows, float absent) const;
  // A forest of no trees reads no features.
  Page NoFeatures() const { return DensePage({nullptr, count_, 0, context_.device()}); }
  View<float> ViewOf(const Buffer<float>& buffer) const;

  Context context_;
  int64_t count_;
  int64_t outputs_;
  Link link_;
  std::vector<int64_t> origins_;
  Buffer<float> labels_;
  Buffer<float> weights_;
  Buffer<float> bounds_;
  Buffer<int64_t> groups_;
  Buffer<float> base_margins_;
  Buffer<float> margins_;
};

}  // namespace graft
