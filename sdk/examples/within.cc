// A Metric for every device: the share of predictions that lie within a tolerance of their labels.
#include <graft/sdk/plugin.h>
#include <graft/sdk/row_metric.h>

struct Within : graft::RowScore {
  static constexpr bool kHigherIsBetter = true;

  double tolerance = 1;

  void Declare(graft::Declarations& declare) {
    declare(tolerance, "tolerance", "How far off a prediction may be, and still count.").AtLeast(0);
  }

  GRAFT_HD double operator()(double predicted, double label) const {
    return graft::Max(predicted - label, label - predicted) <= tolerance ? 1 : 0;
  }
};

GRAFT_PLUGIN(plugin) {
  plugin.Add<graft::RowMetric<Within>>(
      {.name = "within", .help = "The share of predictions within a tolerance."});
}
