// One set's labels, weights, groups and margins, on the device, as objectives and metrics take
// them.
#pragma once

#include <span>
#include <vector>

#include "data/usable_rows.h"
#include "graft/buffer.h"
#include "graft/dmatrix.h"
#include "graft/model.h"
#include "graft/predictor.h"

namespace graft {

class LabelledRows {
 public:
  // The margins have no values until Restart.
  LabelledRows(const UsableRows& rows, const Model& model, Context context);

  // Sets the margins to the rows' base margins, or else to the model's base scores. That replaces
  // the predictor's forest.
  void Restart(const Model& model, Predictor& predictor);
  // Adds the predictor's trees. `features` are these rows', on the device.
  void Advance(DMatrix& features, const Predictor& predictor);

  View<float> margins() const { return ViewOf(margins_); }
  Rows rows() const;

 private:
  View<float> ViewOf(const Buffer<float>& buffer) const;

  Context context_;
  int64_t count_;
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
