#include "oracle/train.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>
#include <string>

#include "graft/runtime.h"
#include "graft/sdk/link.h"
#include "oracle/grow.h"
#include "tree/random.h"

namespace graft::oracle {
namespace {

struct Settings : tree::GrowthOptions {
  std::string objective = "reg:squarederror";
  int64_t num_class = 0;
  int64_t max_bin = 256;
  float base_score = NAN;

  explicit Settings(const Parameters& parameters) {
    const std::map<std::string, std::string> given(parameters.begin(), parameters.end());
    const auto read = [&](const char* name, auto& field) {
      if (given.contains(name)) std::istringstream(given.at(name)) >> field;
    };
    read("objective", objective);
    read("num_class", num_class);
    read("max_bin", max_bin);
    read("base_score", base_score);
    read("eta", eta);
    read("gamma", gamma);
    read("lambda", lambda);
    read("alpha", alpha);
    read("min_child_weight", min_child_weight);
    read("max_delta_step", max_delta_step);
    read("max_depth", max_depth);
    read("max_leaves", max_leaves);
    read("grow_policy", grow_policy);
    read("subsample", subsample);
    read("colsample_bytree", colsample_bytree);
    read("colsample_bylevel", colsample_bylevel);
    read("colsample_bynode", colsample_bynode);
    read("max_cat_to_onehot", max_cat_to_onehot);
    read("max_cat_threshold", max_cat_threshold);
    read("gradient_width", gradient_width);
    read("seed", seed);
  }

  Link link() const {
    if (objective == "binary:logistic") return Link::kLogistic;
    return num_class > 0 ? Link::kSoftmax : Link::kIdentity;
  }
};

void DropWeightlessRows(Table& table) {
  const std::vector<float> weights = table.weights;
  if (weights.empty()) return;
  const auto drop = [&](std::vector<float>& values) {
    std::vector<float> kept;
    for (size_t row = 0; row < weights.size(); ++row) {
      if (weights[row] > 0) kept.push_back(values[row]);
    }
    values = kept;
  };
  std::ranges::for_each(table.features, drop);
  std::ranges::for_each(table.targets, drop);
  drop(table.weights);
}

}  // namespace

Result Train(Table table, const Parameters& parameters, int64_t rounds) {
  const Settings settings(parameters);
  const std::vector<float> given_weights = table.weights;
  const int64_t given_rows = table.rows();
  DropWeightlessRows(table);
  const std::vector<BinnedFeature> features = Bin(table, settings.max_bin);
  const int64_t count = table.rows();
  const int64_t outputs = std::max(settings.num_class, std::ssize(table.targets));

  // These four are column by column.
  std::vector<float> labels = Joined(table.targets);
  std::vector<float> margins(count * outputs);
  std::vector<float> gradients(count * outputs);
  std::vector<float> hessians(count * outputs);
  const auto view = [&](std::vector<float>& values) {
    if (values.empty()) return View<float>();
    return View<float>::ColumnMajor(values.data(), count, std::ssize(values) / count);
  };
  const auto column = [&](std::vector<float>& values, int64_t output) {
    return std::span(values).subspan(output * count, count);
  };
  const Rows rows{sizeof(Rows),
                  view(labels),
                  view(table.weights),
                  view(margins),
                  static_cast<int32_t>(settings.link()),
                  {},
                  {},
                  {}};

  Result result;
  result.base_scores.assign(outputs, settings.base_score);
  const auto objective = Runtime("cpu").MakeObjective(settings.objective, parameters);
  if (std::isnan(settings.base_score)) objective->Start(rows, result.base_scores);
  for (int64_t output = 0; output < outputs; ++output) {
    std::ranges::fill(column(margins, output),
                      StartMargin(settings.link(), result.base_scores, output));
  }

  for (int64_t round = 0; round < rounds; ++round) {
    objective->Differentiate(rows, round, {view(gradients), view(hessians)});
    for (int32_t output = 0; output < outputs; ++output) {
      const Task task{features,
                      static_cast<const tree::GrowthOptions&>(settings),
                      RoundKey(settings.seed, round, output),
                      column(gradients, output),
                      column(hessians, output),
                      column(margins, output)};
      result.wide.push_back(IsWide(task));
      result.trees.emplace_back(Grow(task)).output = output;
    }
  }

  for (int64_t given = 0, row = 0; given < given_rows; ++given) {
    const bool trains = given_weights.empty() || given_weights[given] > 0;
    for (int64_t k = 0; k < outputs; ++k)
      result.margins.push_back(trains ? view(margins)(row, k) : NAN);
    row += trains ? 1 : 0;
  }
  return result;
}

}  // namespace graft::oracle
