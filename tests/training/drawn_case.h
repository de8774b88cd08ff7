// A seeded draw of data, objective and parameters.
#pragma once

#include <cmath>
#include <cstdlib>
#include <random>
#include <string>

#include "training/tables.h"

namespace graft::test {

// GRAFT_DRAWS asks for more than a quick run makes.
inline int CountDraws(int quick) {
  const char* asked = std::getenv("GRAFT_DRAWS");
  return asked != nullptr ? std::stoi(asked) : quick;
}

class Case {
 public:
  explicit Case(uint32_t seed) : engine_(seed) {
    DrawData();
    DrawGrowth();
    DrawColumnRules();
    dropout = Maybe(0.15, "rate_drop", {"0.3", "0.8"});
    if (dropout) {
      Maybe(0.5, "one_drop", {"true"});
      Maybe(0.3, "skip_drop", {"0.3"});
      Maybe(0.5, "sample_type", {"weighted"});
      Maybe(0.5, "normalize_type", {"forest"});
    }
    form = {Pick({Layout::kRowMajor, Layout::kColumnMajor, Layout::kCsrWithoutMissing}),
            Pick({1, 1, 3})};
    paging.page_bytes = Pick({0, 0, 3'000, 20'000});
    binned = Chance(0.25);
  }

  Table table;
  Form form;
  Paging paging;
  bool binned = false;
  std::string settings;
  bool dropout = false;

 private:
  bool Chance(double chance) { return static_cast<double>(engine_()) * 0x1p-32 < chance; }

  template <class T>
  T Pick(std::initializer_list<T> choices) {
    return choices.begin()[engine_() % choices.size()];
  }

  bool Maybe(double chance, const std::string& name, std::initializer_list<const char*> values) {
    if (!Chance(chance)) return false;
    settings += " " + name + "=" + Pick(values);
    return true;
  }

  void DrawData() {
    const int64_t rows = Pick({300, 1500, 4500}) + engine_() % 200;
    const auto of_objective = [&](std::initializer_list<const char*> objectives, int classes,
                                  int targets) {
      Maybe(1, "objective", objectives);
      table = Mixed(rows, classes, targets);
    };
    const auto make_positive = [&] {
      for (float& label : table.targets[0]) label = std::exp(label / 4);
    };
    switch (engine_() % 8) {
      case 0:
        of_objective(
            {"reg:squarederror", "reg:absoluteerror", "reg:pseudohubererror huber_slope=3"}, 0,
            Pick({1, 3}));
        break;
      case 1:
        of_objective({"reg:quantileerror quantile_alpha=0.1,0.5,0.9",
                      "reg:expectileerror expectile_alpha=0.2,0.8"},
                     0, 1);
        break;
      case 2:
        of_objective(
            {"reg:gamma", "reg:tweedie", "count:poisson", "reg:squaredlogerror", "survival:aft"}, 0,
            1);
        make_positive();
        break;
      case 3:
        of_objective({"binary:logistic", "binary:logitraw", "binary:hinge", "reg:logistic"}, 2,
                     Pick({1, 4}));
        break;
      case 4:
        of_objective({"multi:softprob num_class=5", "multi:softmax num_class=5"}, 5, 1);
        break;
      case 5:
        of_objective({"rank:ndcg", "rank:map", "rank:pairwise"}, 2, 1);
        Maybe(0.3, "lambdarank_pair_method", {"mean"});
        Maybe(0.3, "lambdarank_unbiased", {"true"});
        for (int64_t row = 0, id = 0; row < rows; ++row)
          table.queries.push_back(id += Chance(0.03) ? 1 : 0);
        return;
      case 6:
        of_objective({"survival:aft"}, 0, 1);
        Maybe(1, "aft_loss_distribution", {"normal", "logistic", "extreme"});
        make_positive();
        table.bounds = {table.targets[0], table.targets[0]};
        table.targets.clear();
        for (float& lower : table.bounds[0]) lower *= Pick({1.0F, 1.0F, 0.5F, 0.0F});
        for (int64_t row = 0; row < rows; ++row)
          table.bounds[1][row] *= table.bounds[0][row] > 0 && Chance(0.2) ? INFINITY : 1;
        break;
      default:
        of_objective({"survival:cox"}, 0, 1);
        make_positive();
        for (float& time : table.targets[0]) time *= Chance(0.3) ? -1 : 1;
    }
    table.weights.resize(Chance(0.3) ? rows : 0);
    for (float& weight : table.weights) weight = Pick({0.0F, 0.25F, 1.0F, 1.0F, 7.0F});
  }

  void DrawGrowth() {
    Maybe(0.4, "tree_method", {"approx"});
    Maybe(0.5, "multi_strategy", {"multi_output_tree"});
    Maybe(0.6, "max_bin", {"4", "32", "300"});
    Maybe(1, "max_depth", {"2", "4", "6", "0 max_leaves=24"});
    Maybe(0.5, "grow_policy", {"lossguide max_leaves=13", "symmetric max_depth=5"});
    Maybe(0.3, "lambda", {"0", "10"});
    Maybe(0.2, "alpha", {"0.5"});
    Maybe(0.2, "gamma", {"0.05"});
    Maybe(0.4, "min_child_weight", {"0", "0.1", "3"});
    Maybe(0.2, "max_delta_step", {"0.4"});
    Maybe(0.2, "num_parallel_tree", {"3"});
    Maybe(0.5, "subsample", {"0.7", "0.3 sampling_method=gradient_based"});
    Maybe(0.5, "gradient_width", {"narrow", "wide"});
    Maybe(0.2, "max_cat_to_onehot", {"1", "30"});
    Maybe(0.2, "max_cat_threshold", {"5"});
    Maybe(0.5, "seed", {"1", "-7"});
  }

  void DrawColumnRules() {
    for (const char* name : {"colsample_bytree", "colsample_bylevel", "colsample_bynode"})
      Maybe(0.25, name, {"0.5", "0.8"});
    const auto for_each_feature = [&](const std::string& name,
                                      std::initializer_list<const char*> values) {
      settings += " " + name + "=" + Pick(values);
      for (size_t feature = 1; feature < table.features.size(); ++feature)
        settings += std::string(",") + Pick(values);
    };
    if (Chance(0.3)) for_each_feature("feature_weights", {"0", "0.1", "1", "5"});
    if (Chance(0.35)) for_each_feature("monotone_constraints", {"0", "0", "1", "-1"});
    Maybe(0.25, "interaction_constraints", {"[[0,1,6],[1,3,7,8],[2,17]]", "[[0,1,2,3,4,5,6,7]]"});
  }

  std::mt19937 engine_;
};

}  // namespace graft::test
