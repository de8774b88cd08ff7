#include "graft/sdk/plugin.h"

#include "absolute_error.h"
#include "cross_entropy.h"
#include "expectile.h"
#include "gamma.h"
#include "hinge.h"
#include "logistic.h"
#include "poisson.h"
#include "pseudo_huber.h"
#include "quantile.h"
#include "ranking/map.h"
#include "ranking/ndcg.h"
#include "ranking/pairwise.h"
#include "squared_error.h"
#include "squared_log_error.h"
#include "survival/aft.h"
#include "survival/cox.h"
#include "tweedie.h"

GRAFT_PLUGIN(plugin) {
  using namespace graft;
  using namespace graft::objectives;
  plugin.Add<RowObjective<SquaredError>>({.name = "reg:squarederror",
                                          .aliases = "reg:linear",
                                          .help = "Regression by squared error."});
  plugin.Add<RowObjective<SquaredLogError>>(
      {.name = "reg:squaredlogerror", .help = "Regression by the squared error of ln(1 + value)."});
  plugin.Add<RowObjective<LogisticRegression>>(
      {.name = "reg:logistic", .help = "Regression of a share, from 0 to 1."});
  plugin.Add<RowObjective<PseudoHuber>>(
      {.name = "reg:pseudohubererror", .help = "Regression that large errors sway less."});
  plugin.Add<AbsoluteError>({.name = "reg:absoluteerror", .help = "Regression of the median."});
  plugin.Add<Quantile>(
      {.name = "reg:quantileerror", .help = "Regression of one or more quantiles."});
  plugin.Add<Expectile>(
      {.name = "reg:expectileerror", .help = "Regression of one or more expectiles."});
  plugin.Add<RowObjective<Gamma>>({.name = "reg:gamma", .help = "Regression of positive amounts."});
  plugin.Add<RowObjective<Tweedie>>(
      {.name = "reg:tweedie", .help = "Regression of amounts that are often 0."});
  plugin.Add<RowObjective<Poisson>>({.name = "count:poisson", .help = "Regression of counts."});

  plugin.Add<RowObjective<Logistic>>(
      {.name = "binary:logistic", .help = "Two classes. Predicts the probability of the second."});
  plugin.Add<RowObjective<RawLogistic>>(
      {.name = "binary:logitraw", .help = "Two classes. Predicts the log of the odds."});
  plugin.Add<RowObjective<Hinge>>(
      {.name = "binary:hinge", .help = "Two classes. Predicts 0 or 1."});
  plugin.Add<CrossEntropy<Link::kSoftmax>>(
      {.name = "multi:softprob", .help = "Several classes. Predicts the probability of each."});
  plugin.Add<CrossEntropy<Link::kArgmax>>(
      {.name = "multi:softmax", .help = "Several classes. Predicts the likeliest."});

  plugin.Add<LambdaRank<Ndcg>>(
      {.name = "rank:ndcg", .help = "Ranking by grades, for the best NDCG."});
  plugin.Add<LambdaRank<AveragePrecision>>(
      {.name = "rank:map", .help = "Ranking by 0 or 1, for the best average precision."});
  plugin.Add<LambdaRank<Pairwise>>(
      {.name = "rank:pairwise", .help = "Ranking in which all pairs count the same."});

  plugin.Add<Cox>({.name = "survival:cox",
                   .help = "Times, negative if censored. Predicts the ratio of hazards."});
  plugin.Add<Aft>({.name = "survival:aft", .help = "Times, or bounds on them. Predicts the time."});
}
