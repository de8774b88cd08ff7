// One set's labels, weights and margins, on the device, as objectives and metrics take them.
#pragma once

#include "graft/buffer.h"
#include "graft/dmatrix.h"
#include "graft/model.h"
#include "graft/predictor.h"

namespace graft {

class LabelledRows {
 public:
  // The margins have no values until Start.
  LabelledRows(const MatrixInfo& info, const Model& model, Context context);

  // Sets the margins to the rows' base margins, or else to the model's base scores. That replaces
  // the predictor's forest.
  void Start(const RowInfo& info, const Model& model, Predictor& predictor);
  // Adds the predictor's trees. `features` are these rows', on the device.
  void Advance(DMatrix& features, const Predictor& predictor);

  View<float> margins() const { return ViewOf(margins_); }
  Rows rows() const;

 private:
  View<float> ViewOf(const Buffer<float>& buffer) const;

  Context context_;
  int64_t count_;
  Link link_;
  Buffer<float> labels_;
  Buffer<float> weights_;
  Buffer<float> margins_;
};

// The rows' base margins, which may be none. Throws unless they have a column an output.
View<const float> BaseMargins(const RowInfo& info, const Model& model);

}  // namespace graft
