// What a BoosterHandle points to: a Learner, with the habits of XGBoost that clients rely on.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "boundary.h"
#include "learner/learner.h"
#include "matrix.h"

namespace graft::xgboost {

class ApiBooster final : public Handle {
 public:
  static constexpr std::string_view kKind = "booster";

  ApiBooster();

  Learner& learner() { return *learner_; }
  // The learner, or until it has a model, one whose model has the starting score and no trees.
  std::shared_ptr<Learner> Serving();
  // Tells that model its columns and outputs, unless it knows them.
  void Expect(const MatrixInfo& data);

  void SetParameter(const std::string& name, const std::string& value);
  void ReplaceParameters(const Parameters& parameters);

  // The matrix's data, where the learner can read it. The first also readies the learner to train.
  Dataset ToTrainOn(Matrix& matrix);
  Dataset ToScore(Matrix& matrix);
  // Columns go by position, and a categorical column of numbers holds codes.
  Dataset ToScore(Dataset data);
  // Whether data of this many columns, with no names or types, is ready for its model as it is.
  bool TakesPlain(int64_t width);
  bool on_cpu() const;
  bool drops_trees() const;
  // Whether the default metric is disabled, and no other is set.
  bool has_no_metric() const;

  // Its objective and starting score replace any that were set.
  void Load(Model model);
  // The same, from a file. As XGBoost's files keep none, it forgets how its trees were grown.
  void LoadFile(Model model);
  // With the names that the caller gave.
  Model Snapshot();
  // Without its trees.
  Model Outline();
  int64_t rounds() const;
  int64_t columns() const;

  // feature_name or feature_type.
  Strings Field(const std::string& field) const;
  void SetField(const std::string& field, Strings strings);

 private:
  void Warn(std::string_view message) const;
  std::string Available(const std::string& device) const;
  void WarnOfUnknown();
  Model Completed(Model model) const;

  // Shared with the log, which a Dataset's bins may keep after the booster has gone.
  std::shared_ptr<std::atomic<int>> verbosity_ = std::make_shared<std::atomic<int>>(-1);
  std::shared_ptr<Learner> learner_;

  mutable std::recursive_mutex mutex_;
  std::shared_ptr<Learner> untrained_;
  std::vector<Column> expected_columns_;
  int64_t expected_targets_ = 1;
  Strings unknown_;  // Their warnings wait, since `verbosity` may be set after them.
  std::map<std::string, Strings> fields_{{"feature_name", {}}, {"feature_type", {}}};
  IntegerCategories integer_categories_;
};

}  // namespace graft::xgboost
