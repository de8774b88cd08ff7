#include "parameters/options.h"

#include <algorithm>

namespace graft {
namespace {

template <class Options>
Declared ParametersOf() {
  static Options defaults;
  static const Declarations declarations = [] {
    Declarations declare;
    defaults.Declare(declare);
    return declare;
  }();
  return declarations.parameters();
}

}  // namespace

void PredictionOptions::Declare(Declarations& declare) {
  declare(device, "device",
          "Where to run: cpu, cuda[:N], hip[:N], gpu for any vendor's, or auto for a GPU if there "
          "is one.");
  declare(nthread, "nthread", "How many threads to use; 0 or -1 for all cores.")
      .Alias("n_jobs")
      .AtLeast(-1)
      .AtMost(kMaxThreads);
  declare(predictor, "predictor", "The predictor, by name.");
  declare(eval_metric, "eval_metric", "The metrics; by default, the objective's own.").List();
  declare(absent, "absent", "The value of a cell that sparse data leaves out.")
      .OneOf("missing,zero");
  declare(unseen_category, "unseen_category", "What a category that training never saw counts as.")
      .OneOf("missing,error");
  declare(verbosity, "verbosity",
          "What the library logs: at 0 nothing, at 1 warnings, and above that notes too.")
      .AtLeast(0)
      .AtMost(3);
}

Host PredictionOptions::Apply(Host host) const {
  if (nthread > 0) host.threads = static_cast<int>(nthread);
  if (verbosity == 0 || (verbosity == 1 && host.log)) {
    host.log = [log = host.log, warns = verbosity == 1](LogLevel level, std::string_view message) {
      if (warns && level == LogLevel::kWarning) log(level, message);
    };
  }
  return host;
}

void DropoutOptions::Declare(Declarations& declare) {
  declare(rate_drop, "rate_drop", "The share of the trees that each round drops (DART).")
      .AtLeast(0)
      .AtMost(1);
  declare(skip_drop, "skip_drop", "The chance that a round drops none.").AtLeast(0).AtMost(1);
  declare(one_drop, "one_drop", "A round that is not skipped drops at least one tree.");
  declare(sample_type, "sample_type", "Whether a tree's chance to be dropped follows its weight.")
      .OneOf("uniform,weighted");
  declare(normalize_type, "normalize_type",
          "Whether a new tree weighs as one dropped tree, or as all of them.")
      .OneOf("tree,forest");
}

void TrainingOptions::Declare(Declarations& declare) {
  declare(objective, "objective",
          "The loss; by default, as the labels, query ids or label bounds suggest.");
  declare(num_class, "num_class", "The number of classes; 0 counts them in the labels.")
      .AtLeast(0)
      .AtMost(kMaxClasses);
  declare(base_score, "base_score",
          "The starting score, or one for each output; by default, fitted to the labels.");
  declare(offset, "offset",
          "The base margins are an offset: an intercept is still fitted, and prediction needs them "
          "too.");
  declare(booster, "booster",
          "gbtree or dart, which are the same: rate_drop or one_drop turns dropout on.");
  declare(tree_method, "tree_method", "How trees are grown: hist, approx or exact.");
  declare(updater, "updater",
          "The tree updaters, by name, in place of tree_method's. All but the first must revise "
          "trees, as prune does.")
      .List();
  declare(process_type, "process_type",
          "Under update, the updaters revise the rounds of a model, and grow none.")
      .OneOf("default,update");
  declare(seed, "seed", "Seeds all that is random.").Alias("random_state");
  declare(disable_default_eval_metric, "disable_default_eval_metric",
          "With no eval_metric, score nothing.");
  dropout.Declare(declare);
  for (size_t at = 0; at < idle.size(); ++at) {
    declare(idle[at], kIdleParameters[at], "XGBoost's. It has no effect.");
  }
  PredictionOptions::Declare(declare);
}

std::span<const GraftParameter> TrainingParameters() { return ParametersOf<TrainingOptions>(); }
std::span<const GraftParameter> PredictionParameters() { return ParametersOf<PredictionOptions>(); }

bool IsRecorded(std::string_view name) {
  constexpr std::array kCircumstances{"device", "nthread", "predictor", "process_type",
                                      "verbosity"};
  return std::ranges::count(kCircumstances, name) + std::ranges::count(kIdleParameters, name) == 0;
}

}  // namespace graft
