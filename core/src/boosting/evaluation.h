// Scores a model on sets that it was not trained on.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "boosting/labelled_rows.h"
#include "graft/dataset.h"
#include "graft/runtime.h"
#include "graft/scorer.h"
#include "parameters/options.h"

namespace graft {

// Throws unless some rank has rows, and there are labels or bounds for them.
void RequireLabelledRows(const MatrixInfo& info, Context context);

// A set whose margins follow a model as it grows.
struct ValidationSet {
  // Starts with the margins of the model so far. That replaces the predictor's forest.
  static ValidationSet Make(const Dataset& data, const Model& model,
                            const PredictionOptions& options, Predictor& predictor,
                            Context context);

  Features features;
  LabelledRows rows;
};

class Metrics {
 public:
  // `names` are separated by commas.
  Metrics(const Runtime& runtime, std::string_view names, const Parameters& parameters);

  // Appends a score a metric. Warns, once for each set and metric, of one that is undefined.
  void Evaluate(const std::string& data, const LabelledRows& rows, std::vector<Score>& scores);

  bool empty() const { return metrics_.empty(); }

 private:
  Context context_;
  std::vector<Score> blanks_;  // each metric's score, but for its set and value
  std::vector<std::unique_ptr<Metric>> metrics_;
  std::set<std::string> warnings_;
};

}  // namespace graft
