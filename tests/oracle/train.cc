#include "oracle/train.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <sstream>
#include <string>

#include "graft/detail/random.h"
#include "graft/runtime.h"
#include "graft/sdk/link.h"
#include "oracle/grow.h"

namespace graft::oracle {
namespace {

// From "1,0,-1".
std::vector<double> Numbers(std::string text) {
  std::ranges::replace(text, ',', ' ');
  std::istringstream words(text);
  return {std::istream_iterator<double>(words), {}};
}

struct Settings : Rules {
  std::string tree_method = "hist";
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
    read("tree_method", tree_method);
    read("sampling_method", sampling_method);
    read("num_parallel_tree", num_parallel_tree);
    read("multi_strategy", multi_strategy);
    read("feature_weights", feature_weights);
    read("monotone_constraints", monotone_constraints);
    read("interaction_constraints", interaction_constraints);
    if (objective == "count:poisson" && !given.contains("max_delta_step")) max_delta_step = 0.7;
    weights = Numbers(feature_weights);
    directions = Numbers(monotone_constraints);
    std::istringstream lists(interaction_constraints);
    for (std::string list; std::getline(lists, list, ']');) {
      if (!list.empty()) sets.push_back(Numbers(list.substr(list.rfind('[') + 1)));
    }
  }
};

void DropWeightlessRows(Table& table) {
  const std::vector<float> weights = table.weights;
  if (weights.empty()) return;
  const auto drop = [&](auto& values) {
    size_t kept = 0;
    for (size_t row = 0; row < values.size(); ++row) {
      if (weights[row] > 0) values[kept++] = values[row];
    }
    values.resize(kept);
  };
  std::ranges::for_each(table.features, drop);
  std::ranges::for_each(table.targets, drop);
  std::ranges::for_each(table.bounds, drop);
  drop(table.weights);
  drop(table.queries);
}

std::vector<int64_t> GroupStarts(const std::vector<int64_t>& queries) {
  std::vector<int64_t> starts;
  for (int64_t row = 0; !queries.empty() && row <= std::ssize(queries); ++row) {
    if (row == 0 || row == std::ssize(queries) || queries[row] != queries[row - 1])
      starts.push_back(row);
  }
  return starts;
}

Columns Take(View<const float> all, int32_t first, int32_t count) {
  Columns columns;
  for (int32_t k = first; k < first + count; ++k)
    columns.emplace_back(all.Column(k), all.Column(k) + all.rows());
  return columns;
}

void GrowRound(std::vector<BinnedFeature> features, const Settings& settings, int64_t round,
               const Gradients& derivatives, View<float> margins, Result& result) {
  const auto outputs = static_cast<int32_t>(margins.columns());
  if (settings.tree_method == "approx") {
    std::vector<float> sums(margins.rows());
    for (const std::vector<float>& hessians : Take(derivatives.hessians, 0, outputs)) {
      std::ranges::transform(sums, hessians, sums.begin(), std::plus());
    }
    features = Regroup(features, sums, settings.max_bin);
  }
  const int32_t width = settings.multi_strategy == "multi_output_tree" ? outputs : 1;
  for (int32_t output = 0; output < outputs; output += width) {
    for (int64_t member = 0; member < settings.num_parallel_tree; ++member) {
      const uint64_t key = RoundKey(settings.seed, round, output);
      const auto [tree, wide] = Grow(
          {features, settings, member == 0 ? key : Derive(Derive(key, Purpose::kForest), member),
           Take(derivatives.gradients, output, width), Take(derivatives.hessians, output, width)},
          View<float>::ColumnMajor(margins.Column(output), margins.rows(), width));
      result.trees.emplace_back(tree).output = output;
      result.wide.push_back(wide);
    }
  }
  result.round_offsets.push_back(std::ssize(result.trees));
}

}  // namespace

Result Train(Table table, const Parameters& parameters, int64_t rounds) {
  const Settings settings(parameters);
  const std::vector<float> given_weights = table.weights;
  const int64_t given_rows = table.rows();
  DropWeightlessRows(table);
  const int64_t fine_bins = std::min<int64_t>(16 * settings.max_bin, 1 << 16);
  const std::vector<BinnedFeature> features =
      Bin(table, settings.tree_method == "approx" ? fine_bins : settings.max_bin);
  const Runtime runtime("cpu");
  const auto objective = runtime.MakeObjective(settings.objective, parameters);
  const int32_t link = static_cast<const GraftObjectiveTable*>(
                           runtime.Find(GRAFT_OBJECTIVE, settings.objective).table)
                           ->link;
  const int64_t count = table.rows();
  const auto outputs = std::max<int64_t>(
      {settings.num_class, std::ssize(table.targets), objective->Describe().outputs, 1});

  // These are column by column.
  std::vector<float> labels = Joined(table.targets);
  std::vector<float> bounds = Joined(table.bounds);
  std::vector<float> margins(count * outputs);
  std::vector<float> gradients(count * outputs);
  std::vector<float> hessians(count * outputs);
  const auto view = [&](std::vector<float>& values) {
    if (values.empty()) return View<float>();
    return View<float>::ColumnMajor(values.data(), count, std::ssize(values) / count);
  };
  const std::vector<int64_t> groups = GroupStarts(table.queries);
  const Rows rows{sizeof(Rows),
                  view(labels),
                  view(table.weights),
                  view(margins),
                  link,
                  view(bounds),
                  View(groups.data(), std::ssize(groups)),
                  {}};

  Result result;
  result.base_scores.resize(outputs);
  objective->Start(rows, result.base_scores);
  if (!std::isnan(settings.base_score)) result.base_scores.assign(outputs, settings.base_score);
  for (int64_t output = 0; output < outputs; ++output) {
    std::fill_n(view(margins).Column(output), count,
                StartMargin(Link{link}, result.base_scores, output));
  }

  for (int64_t round = 0; round < rounds; ++round) {
    const Gradients derivatives{view(gradients), view(hessians)};
    objective->Differentiate(rows, round, derivatives);
    GrowRound(features, settings, round, derivatives, view(margins), result);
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
