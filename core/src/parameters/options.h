// The parameters that the core itself takes.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "graft/context.h"
#include "graft/declarations.h"
#include "graft/detail/limits.h"
#include "graft/host.h"
#include "graft/parameters.h"
#include "parameters/values.h"

namespace graft {

struct PredictionOptions {
  std::string device = "cpu";
  int64_t nthread = 0;
  std::string predictor = "default";
  std::string eval_metric;
  std::string absent = "missing";
  std::string unseen_category = "missing";
  int64_t verbosity = 2;

  void Declare(Declarations& declare);

  // The host, with `nthread` in place of its own count if that was given, and its log cut down
  // to the verbosity.
  Host Apply(Host host) const;
};

struct DropoutOptions {
  double rate_drop = 0;
  double skip_drop = 0;
  bool one_drop = false;
  std::string sample_type = "uniform";
  std::string normalize_type = "tree";

  void Declare(Declarations& declare);
};

// XGBoost's, for matters that do not arise here.
inline constexpr std::array kIdleParameters{"validate_parameters",
                                            "seed_per_iteration",
                                            "max_cached_hist_node",
                                            "use_rmm",
                                            "use_cuda_async_pool",
                                            "fail_on_invalid_gpu_id",
                                            "debug_synchronize",
                                            "sparse_threshold",
                                            "opt_dense_col",
                                            "num_feature",
                                            "num_target"};

struct TrainingOptions : PredictionOptions {
  std::string objective;
  int64_t num_class = 0;
  std::vector<double> base_score;
  bool offset = false;
  std::string booster = "gbtree";
  std::string tree_method = "hist";
  std::string updater;
  std::string process_type = "default";
  int64_t seed = 0;
  bool disable_default_eval_metric = false;
  DropoutOptions dropout;
  std::array<std::string, kIdleParameters.size()> idle;

  void Declare(Declarations& declare);
};

template <class Options>
Options ReadOptions(const Parameters& given) {
  Options options;
  Declarations declarations;
  options.Declare(declarations);
  const Parameters resolved = Resolve(declarations.parameters(), given);
  declarations.Assign(ToValues(declarations.parameters(), resolved).data());
  return options;
}

// Whether a model keeps this parameter. It keeps none that says where it was trained, or that
// cannot bear on it.
bool IsRecorded(std::string_view name);

}  // namespace graft
