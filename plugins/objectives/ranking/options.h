// The parameters of LambdaRank.
#pragma once

#include <cstdint>
#include <string>

#include "relevance.h"

namespace graft::objectives {

struct RankingOptions {
  std::string pair_method = "topk";
  int64_t pairs_per_sample = 0;
  bool normalization = true;
  bool score_normalization = true;
  bool unbiased = false;
  double bias_norm = 1;
  Gain gain;
  int64_t seed = 0;

  void Declare(Declarations& declare) {
    declare(pair_method, "lambdarank_pair_method",
            "Pairs each of a query's top rows with all others (topk), or each row with random ones "
            "(mean).")
        .OneOf("topk,mean");
    declare(
        pairs_per_sample, "lambdarank_num_pair_per_sample",
        "How many top rows, or how many random partners. 0 means 32 under topk, and 1 under mean.")
        .AtLeast(0)
        .AtMost(UINT32_MAX);
    declare(
        normalization, "lambdarank_normalization",
        "Damps the queries with large gradients under topk, and averages the partners under mean.");
    declare(score_normalization, "lambdarank_score_normalization",
            "Divides a pair's weight by the distance between its scores.");
    declare(unbiased, "lambdarank_unbiased",
            "Corrects clicks for the position at which a row was shown: its place in its query.");
    declare(bias_norm, "lambdarank_bias_norm", "Draws the estimates of position bias toward none.")
        .AtLeast(0);
    gain.Declare(declare);
    declare(seed, "seed", "Seeds the random numbers.").Alias("random_state");
  }

  bool sampled() const { return pair_method == "mean"; }
  // XGBoost's saved configurations have 2^32 - 1 for the default.
  int64_t pairs() const {
    if (pairs_per_sample != 0 && pairs_per_sample != UINT32_MAX) return pairs_per_sample;
    return sampled() ? 1 : kDefaultTop;
  }
  // How many of a query's places the measure looks at.
  int64_t top() const { return sampled() ? UINT32_MAX : pairs(); }
};

}  // namespace graft::objectives
