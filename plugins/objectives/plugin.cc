#include "graft/sdk/plugin.h"

#include "cross_entropy.h"
#include "logistic.h"
#include "squared_error.h"

GRAFT_PLUGIN(plugin) {
  using namespace graft;
  using namespace graft::objectives;
  plugin.Add<RowObjective<SquaredError>>({.name = "reg:squarederror",
                                          .aliases = "reg:linear",
                                          .help = "Regression by squared error."});
  plugin.Add<RowObjective<Logistic>>(
      {.name = "binary:logistic", .help = "Two classes. Predicts the probability of the second."});
  plugin.Add<CrossEntropy<Link::kSoftmax>>(
      {.name = "multi:softprob", .help = "Several classes. Predicts the probability of each."});
  plugin.Add<CrossEntropy<Link::kArgmax>>(
      {.name = "multi:softmax", .help = "Several classes. Predicts the likeliest."});
}
