// The parameters of tree growth.
#pragma once

#include <cstdint>
#include <string>

#include "graft/declarations.h"

namespace graft::tree {

struct GrowthOptions {
  double eta = 0.3;
  double gamma = 0;
  double lambda = 1;
  double alpha = 0;
  double min_child_weight = 1;
  double max_delta_step = 0;
  int64_t max_depth = 6;
  int64_t max_leaves = 0;
  std::string grow_policy = "depthwise";
  double subsample = 1;
  std::string sampling_method = "uniform";
  double colsample_bytree = 1;
  double colsample_bylevel = 1;
  double colsample_bynode = 1;
  std::string feature_weights;
  std::string monotone_constraints;
  std::string interaction_constraints;
  int64_t num_parallel_tree = 1;
  std::string multi_strategy = "one_output_per_tree";
  int64_t max_cat_to_onehot = 4;
  int64_t max_cat_threshold = 64;
  std::string gradient_width = "auto";
  int64_t seed = 0;

  bool symmetric() const { return grow_policy == "symmetric"; }

  void Declare(Declarations& declare);
};

}  // namespace graft::tree
