// Serves a model on one device.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "graft/dataset.h"
#include "graft/host.h"
#include "graft/model.h"
#include "graft/parameters.h"

namespace graft {

struct Score {
  std::string data;  // the name of the set
  std::string metric;
  double value = 0;
  bool higher_is_better = false;
  double spread = 0;  // of a mean over folds: their standard deviation
};

// What each row gets. The bias follows the model's columns, and takes in any base margin.
enum class Output : int32_t {
  kPrediction,     // outputs; or under the argmax link one, the class's place in Model::classes
  kMargin,         // outputs
  kLeaves,         // trees: the number of the node at which the row ends
  kContributions,  // outputs x (columns + 1): SHAP values, which add up to the margin
  kInteractions,   // outputs x (columns + 1) x (columns + 1): each line adds up to a contribution
  // Each split on the row's own path is credited with the change in the mean leaf. That knows no
  // interactions, so the second has the first on its diagonal.
  kApproximateContributions,
  kApproximateInteractions,
};

// Columns are matched by name where both sides have names, and categories likewise. Threads may
// share a Scorer and a Dataset; they take turns at data that has many pages.
class GRAFT_API Scorer {
 public:
  // Lays the model out, once. The parameters are PredictionParameters() and the metrics'.
  explicit Scorer(const Model& model, const Parameters& parameters = {}, const Host& host = {});
  Scorer(Scorer&&) noexcept;
  Scorer& operator=(Scorer&&) noexcept;
  ~Scorer();

  // The values a row.
  int64_t Width(Output output = Output::kPrediction) const;

  // Rows x Width(), row by row.
  std::vector<float> Predict(const Dataset& data, Output output = Output::kPrediction) const;
  // The same, into contiguous memory on the host or on the Scorer's device.
  void Predict(const Dataset& data, View<float> out, Output output = Output::kPrediction) const;
  // The same for a DensePage or a CsrPage, whose columns and category codes are the model's own.
  // It makes no Dataset, and so is the quickest way to predict a row.
  void Predict(const Page& rows, View<float> out, Output output = Output::kPrediction) const;
  // The same in pieces, by rising rows, so that the result is never held whole. A piece is in host
  // memory, and lasts until `receive` returns. That must not use `data` itself.
  using Receiver = std::function<void(int64_t first_row, View<const float> piece)>;
  void PredictInPieces(const Dataset& data, const Receiver& receive,
                       Output output = Output::kPrediction) const;

  // The metrics of `eval_metric`, or else those of the model's training. A metric's parameter that
  // was not given is as the model records it.
  std::vector<Score> Evaluate(const Dataset& data) const;
  // The same after each of the model's rounds, in one pass over them: its learning curves.
  std::vector<std::vector<Score>> EvaluateEachRound(const Dataset& data) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace graft
