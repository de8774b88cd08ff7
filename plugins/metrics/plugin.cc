#include "graft/sdk/plugin.h"

#include "auc.h"
#include "error_rate.h"
#include "log_loss.h"
#include "regression.h"

GRAFT_PLUGIN(plugin) {
  using namespace graft;
  using namespace graft::metrics;
  plugin.Add<RowMetric<RootMeanSquaredError>>({.name = "rmse", .help = "Root mean squared error."});
  plugin.Add<RowMetric<MeanAbsoluteError>>({.name = "mae", .help = "Mean absolute error."});
  plugin.Add<RowMetric<LogLoss>>(
      {.name = "logloss", .help = "Negative log-likelihood, for two classes."});
  plugin.Add<RowMetric<MulticlassLogLoss>>(
      {.name = "mlogloss", .help = "Negative log-likelihood, for several classes."});
  plugin.Add<RowMetric<ErrorRate>>(
      {.name = "error", .help = "The share of wrong predictions, for two classes."});
  plugin.Add<RowMetric<MulticlassErrorRate>>(
      {.name = "merror", .help = "The share of wrong predictions, for several classes."});
  plugin.Add<Auc>({.name = "auc", .help = "The area under the ROC curve."});
}
