// Serves a model on one device.
#pragma once

#include <cstdint>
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
};

enum class Output : int32_t { kPrediction, kMargin };

// Columns are matched by name where both sides have names, and categories likewise.
class GRAFT_API Scorer {
 public:
  // Lays the model out, once. PredictionParameters() lists the parameters.
  explicit Scorer(const Model& model, const Parameters& parameters = {}, const Host& host = {});
  ~Scorer();

  // The values a row: the model's outputs, or one for a prediction under the argmax link. That
  // one is the class's number, which indexes Model::classes if the model has any.
  int64_t Width(Output output = Output::kPrediction) const;

  // Rows x Width(), row by row.
  std::vector<float> Predict(const Dataset& data, Output output = Output::kPrediction) const;
  // The same, into contiguous memory on the host or on the Scorer's device.
  void Predict(const Dataset& data, View<float> out, Output output = Output::kPrediction) const;

  // The metrics of `eval_metric`, or else those of the model's training.
  std::vector<Score> Evaluate(const Dataset& data) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace graft
