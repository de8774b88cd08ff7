#include "checks/trial.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "checks/same_bits.h"
#include "graft/booster.h"
#include "graft/page_view.h"

namespace graft::command {
namespace {

constexpr int64_t kRounds = 8;

class Table {
 public:
  explicit Table(const Shape& shape) : shape_(shape), columns_(shape.columns) {
    for (int32_t column = 0; column < shape.columns; ++column)
      columns_[column].categorical = Categories(column) > 0;
    for (int64_t row = 0; row < shape.rows; ++row) AddRow();
  }

  // It borrows this table's arrays.
  Dataset Data() const {
    RowInfo rows{.labels = {labels_.data(), shape_.rows}};
    if (shape_.weighted) rows.weights = {weights_.data(), shape_.rows};
    if (shape_.grouped) rows.queries = {queries_.data(), shape_.rows};
    if (shape_.sparse)
      return Dataset::Csr(offsets_, indices_, values_, shape_.columns, rows, columns_);
    return Dataset::Dense({values_.data(), shape_.rows, shape_.columns}, rows, columns_);
  }

 private:
  int32_t Categories(int32_t column) const {
    return shape_.categories == 0 || column > 1 ? 0 : column == 0 ? shape_.categories : 3;
  }

  float Draw() { return std::uniform_real_distribution<float>()(random_); }

  void AddRow() {
    float signal = Draw();
    for (int32_t column = 0; column < shape_.columns; ++column) {
      const bool missing = Draw() < shape_.missing;
      if (missing && shape_.sparse) continue;
      const float value = Categories(column) > 0 ? std::floor(Draw() * Categories(column)) : Draw();
      values_.push_back(missing ? kMissing : value);
      if (shape_.sparse) indices_.push_back(column);
      if (!missing) signal += 3 * std::sin(5 * value + column) / (1 + column % 16);
    }
    offsets_.push_back(std::ssize(values_));
    labels_.push_back(shape_.labels.At(0.5F + std::tanh(signal / 3) / 2.001F));
    const int64_t row = std::ssize(queries_);
    queries_.push_back(row / kQueryRows);
    weights_.push_back(shape_.grouped && row % kQueryRows > 0 ? weights_.back()
                                                              : 0.1F + 3 * Draw());
  }

  Shape shape_;
  std::mt19937 random_;
  std::vector<Column> columns_;
  std::vector<float> values_;
  std::vector<int32_t> indices_;
  std::vector<int64_t> offsets_ = {0};
  std::vector<float> labels_;
  std::vector<float> weights_;
  std::vector<int64_t> queries_;
};

Parameters ForPrediction(Parameters parameters) {
  std::erase_if(parameters, [](const auto& item) {
    return item.first != "device" && item.first != "predictor";
  });
  return parameters;
}

}  // namespace

float LabelRange::At(float share) const {
  return whole ? std::floor(lowest + share * (highest - lowest + 1))
               : lowest + share * (highest - lowest);
}

Trial RunTrial(const Shape& shape, const Parameters& parameters, const Host& host) {
  const Table table(shape);
  const Dataset data = table.Data();
  Trial trial;
  Booster booster(data, parameters, host);
  booster.AddValidation("valid", data);
  trial.model = booster.Train({.rounds = kRounds, .on_round = [&](int64_t, auto scores) {
                                 for (const Score& score : scores)
                                   trial.scores.push_back(score.value);
                               }});
  const Scorer scorer(trial.model, ForPrediction(parameters), host);
  RequireSameBits(scorer.Predict(data, Output::kMargin), booster.Margins(), "predicted margin",
                  "the one that training carried");
  trial.predictions = scorer.Predict(data);
  return trial;
}

std::string RequireSame(const Trial& trial, const Trial& reference, const char* other) {
  const std::vector<Tree>& trees = trial.model.trees;
  if (ToJson(trial.model) != ToJson(reference.model)) {
    const auto differs = std::ranges::mismatch(trees, reference.model.trees).in1;
    throw Error(fmt::format("the model differs from {}, {}", other,
                            differs == trees.end()
                                ? "but not in its trees"
                                : fmt::format("first in tree {}", differs - trees.begin())));
  }
  RequireSameBits(trial.scores, reference.scores, "score", other);
  RequireSameBits(trial.predictions, reference.predictions, "prediction", other);
  int64_t splits = 0;
  for (const Tree& tree : trees) splits += tree.nodes() / 2;
  return fmt::format("{} trees with {} splits, their scores and predictions equal {}", trees.size(),
                     splits, other);
}

}  // namespace graft::command
