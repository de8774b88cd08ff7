#include "graft/sdk/plugin.h"

#include "ams.h"
#include "asymmetric.h"
#include "auc.h"
#include "aucpr.h"
#include "error_rate.h"
#include "likelihood.h"
#include "log_loss.h"
#include "ranking.h"
#include "regression.h"
#include "survival.h"

GRAFT_PLUGIN(plugin) {
  using namespace graft;
  using namespace graft::metrics;
  plugin.Add<RowMetric<RootMeanSquaredError>>({.name = "rmse", .help = "Root mean squared error."});
  plugin.Add<RowMetric<MeanAbsoluteError>>({.name = "mae", .help = "Mean absolute error."});
  plugin.Add<RowMetric<RootMeanSquaredLogError>>(
      {.name = "rmsle", .help = "Root mean squared error of ln(1 + value)."});
  plugin.Add<RowMetric<MeanAbsolutePercentageError>>(
      {.name = "mape", .help = "Mean absolute error, as a share of the label."});
  plugin.Add<RowMetric<MeanPseudoHuberError>>({.name = "mphe", .help = "Mean pseudo-Huber error."});
  plugin.Add<QuantileLoss>({.name = "quantile", .help = "Mean pinball loss of the quantiles."});
  plugin.Add<ExpectileLoss>(
      {.name = "expectile", .help = "Mean asymmetric squared error of the expectiles."});
  plugin.Add<RowMetric<PoissonLoss>>(
      {.name = "poisson-nloglik", .help = "Negative log-likelihood, for counts."});
  plugin.Add<RowMetric<GammaLoss>>(
      {.name = "gamma-nloglik", .help = "Negative log-likelihood, for positive amounts."});
  plugin.Add<RowMetric<GammaDeviance>>(
      {.name = "gamma-deviance", .help = "Mean deviance, for positive amounts."});
  plugin.Add<RowMetric<TweedieLoss>>(
      {.name = "tweedie-nloglik",
       .help = "Negative log-likelihood, at the Tweedie power after @."});

  plugin.Add<RowMetric<LogLoss>>(
      {.name = "logloss", .help = "Negative log-likelihood, for two classes."});
  plugin.Add<RowMetric<MulticlassLogLoss>>(
      {.name = "mlogloss", .help = "Negative log-likelihood, for several classes."});
  plugin.Add<RowMetric<ErrorRate>>(
      {.name = "error",
       .help = "The share of wrong predictions, for two classes divided at @0.5."});
  plugin.Add<RowMetric<MulticlassErrorRate>>(
      {.name = "merror", .help = "The share of wrong predictions, for several classes."});
  plugin.Add<Auc>({.name = "auc", .help = "The area under the ROC curve."});
  plugin.Add<AucPr>({.name = "aucpr", .help = "The area under the curve of precision and recall."});
  plugin.Add<Ams>(
      {.name = "ams", .help = "Approximate median significance of the top share of rows after @."});

  plugin.Add<RankingMetric<Ndcg>>(
      {.name = "ndcg", .help = "Normalised discounted cumulative gain of the top @32 places."});
  plugin.Add<RankingMetric<MeanAveragePrecision>>(
      {.name = "map", .help = "Mean average precision of the top @32 places."});
  plugin.Add<RankingMetric<Precision>>({.name = "pre", .help = "Precision of the top @32 places."});

  plugin.Add<CoxLoss>({.name = "cox-nloglik", .help = "Negative log of Cox's partial likelihood."});
  plugin.Add<AftLoss>(
      {.name = "aft-nloglik", .help = "Negative log-likelihood, for times or their bounds."});
  plugin.Add<IntervalAccuracy>({.name = "interval-regression-accuracy",
                                .help = "The share of predicted times within their bounds."});
}
