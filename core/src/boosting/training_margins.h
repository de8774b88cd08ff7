// The training rows' margins. An updater advances them as it grows a tree. They are worked out
// afresh, when next wanted, only where a round drops or changes old trees.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "boosting/labelled_rows.h"
#include "boosting/training_set.h"

namespace graft {

class TrainingMargins {
 public:
  // All must outlive it.
  TrainingMargins(const TrainingSet& data, const Model& model, Predictor& predictor,
                  Context context);

  // The margins are as they happen to be.
  LabelledRows& rows() { return rows_; }

  // The margins are those of the model without these trees. That may replace the predictor's
  // forest.
  LabelledRows& Without(const std::vector<int64_t>& dropped);
  void Outdate() { dropped_.reset(); }

  // From the user's order to this one, on the device. Throws at a value that is not finite.
  void Upload(const char* what, View<const float> values, View<float> to) const;

 private:
  const TrainingSet& data_;
  const Model& model_;
  Predictor& predictor_;
  Context context_;
  LabelledRows rows_;
  std::optional<std::vector<int64_t>> dropped_;  // what the margins leave out, if they are current
};

}  // namespace graft
