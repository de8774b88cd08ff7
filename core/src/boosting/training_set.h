// The training data, in each form that a run needs.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "boosting/features.h"
#include "data/binner.h"
#include "data/dataset_state.h"
#include "data/usable_rows.h"
#include "graft/dataset.h"
#include "graft/model.h"
#include "graft/runtime.h"
#include "parameters/options.h"

namespace graft {

class TrainingSet {
 public:
  // With a model to go on from, the data takes its columns.
  TrainingSet(const Dataset& data, const std::optional<Model>& start,
              const PredictionOptions& options, const Runtime& runtime);

  const std::string& name() const { return name_; }
  // How many the user gave, usable or not.
  int64_t given_rows() const { return given_rows_; }
  // Those that train.
  const UsableRows& rows() const { return rows_; }
  // Those that decide the columns, classes and bins: the same, unless the data is a part.
  const UsableRows& whole() const { return whole_; }

  // These two are of the whole data, where ranks hold different columns.
  const std::vector<Column>& columns() const {
    return runtime_.context().shares_columns() ? joined_columns_ : whole_.info().columns;
  }
  const std::vector<float>& feature_weights() const { return feature_weights_; }

  // The name of the first column that the model to go on from has no use for; or empty.
  const std::string& unused_column() const { return unused_column_; }

  // The raw values. They come to the device when first read.
  const Features& features() const { return features_; }
  // The data through the DMatrix `input`, which the Dataset keeps for later runs. Null if this rank
  // has no rows.
  std::shared_ptr<DMatrix> Through(const Component& input, const Parameters& parameters) const;

 private:
  void TakeColumns(const std::optional<Model>& start, const PredictionOptions& options);
  void TakePart(const std::vector<int64_t>& part);
  std::shared_ptr<DMatrix> WholeThrough(const Binner& binner) const;

  Runtime runtime_;
  std::string name_;
  int64_t given_rows_;
  bool absent_is_zero_;
  Paging paging_;
  std::shared_ptr<DatasetAccess::State> keeper_;
  std::shared_ptr<DMatrix> source_;  // the whole, as it was given
  UsableRows whole_;
  std::vector<Column> joined_columns_;
  std::string unused_column_;
  std::vector<float> feature_weights_;
  std::optional<std::vector<int64_t>> places_;  // of a part: its rows' places in `whole_`
  UsableRows rows_;
  Features features_;
};

}  // namespace graft
