#include "tree/options.h"
#include "graft/detail/limits.h"

namespace graft::tree {

void GrowthOptions::Declare(Declarations& declare) {
  const auto amount = [&](double& field, const char* name, const char* help) -> Declarations& {
    return declare(field, name, help).AtLeast(0).AtMost(1e38);
  };
  const auto share = [&](double& field, const char* name, const char* help) {
    declare(field, name, help).Above(0).AtMost(1);
  };
  amount(eta, "eta", "Shrinks each leaf.").Alias("learning_rate");
  amount(gamma, "gamma", "The least gain for which a node splits.").Alias("min_split_loss");
  amount(lambda, "lambda", "The L2 penalty on a leaf's value.").Alias("reg_lambda");
  amount(alpha, "alpha", "The L1 penalty on a leaf's value.").Alias("reg_alpha");
  amount(min_child_weight, "min_child_weight", "The least sum of Hessians in a child.");
  amount(max_delta_step, "max_delta_step", "The largest leaf, before eta; 0 for no limit.");
  declare(max_depth, "max_depth",
          "The most splits above a leaf; 0 for as many as a model may have.")
      .AtLeast(0)
      .AtMost(kMaxDepth);
  declare(max_leaves, "max_leaves", "The most leaves in a tree; 0 for no limit.").AtLeast(0);
  declare(grow_policy, "grow_policy",
          "Which node splits next: the shallowest, the best, or all at once on one condition.")
      .OneOf("depthwise,lossguide,symmetric");
  share(subsample, "subsample", "The share of the rows that each tree learns from.");
  declare(sampling_method, "sampling_method",
          "Whether a row's chance to be sampled follows the size of its gradient.")
      .OneOf("uniform,gradient_based");
  share(colsample_bytree, "colsample_bytree", "The share of the columns for each tree.");
  share(colsample_bylevel, "colsample_bylevel", "The share of a tree's columns for each level.");
  share(colsample_bynode, "colsample_bynode", "The share of a level's columns for each node.");
  declare(feature_weights, "feature_weights",
          "Each column's relative chance to be sampled, as in (2,1,0.5) or {age: 2}.");
  declare(monotone_constraints, "monotone_constraints",
          "1 where the model may only rise with a column and -1 where it may only fall, as in "
          "(1,0,-1) or {age: 1}.");
  declare(interaction_constraints, "interaction_constraints",
          "The sets of columns that a path through a tree may mix, as in [[0,1],[age,sex]].");
  declare(num_parallel_tree, "num_parallel_tree",
          "The trees that each round averages, as a forest.")
      .AtLeast(1)
      .AtMost(1e6);
  declare(multi_strategy, "multi_strategy",
          "Whether each output has trees of its own, or all share trees with vector leaves.")
      .OneOf("one_output_per_tree,multi_output_tree");
  declare(max_cat_to_onehot, "max_cat_to_onehot",
          "A column with fewer categories than this splits off one at a time.")
      .AtLeast(1);
  declare(max_cat_threshold, "max_cat_threshold",
          "A split by partition sends fewer categories than this right.")
      .AtLeast(1);
  declare(gradient_width, "gradient_width",
          "The precision of the split search; auto is narrow unless the gradients need wide.")
      .OneOf("auto,narrow,wide");
  declare(seed, "seed", "Seeds all that is random.").Alias("random_state");
}

}  // namespace graft::tree
