// What each kind of objective learns, through a Booster.
#include <cmath>

#include "graft/booster.h"
#include "plugins/objectives/slopes.h"
#include "support/devices.h"

namespace graft::test {
namespace {

class Learning : public DeviceTest {
 protected:
  // Trains on one column, and predicts for the values 0 and 1.
  static std::vector<float> Learn(const std::vector<float>& column, const RowInfo& rows,
                                  Parameters parameters, int64_t rounds) {
    const float kProbes[] = {0, 1};
    parameters.emplace_back("device", device());
    const Dataset data = Dataset::Dense({column.data(), std::ssize(column)}, rows);
    const Model model = Booster(data, parameters).Train({.rounds = rounds});
    return Scorer(model).Predict(Dataset::Dense({kProbes, 2}));
  }
};
GRAFT_ON_EACH_DEVICE(Learning);

TEST_P(Learning, PoissonReachesCountsInTheMillions) {
  const float labels[] = {2e6, 6e6};
  EXPECT_THAT(Learn({0, 1}, {.labels = {labels, 2}}, {{"objective", "count:poisson"}}, 200),
              CloseTo({2e6, 6e6}, 0.01));
}

// The labels are 100 to 200 where the column is 0, and twice that where it is 1.
TEST_P(Learning, EachQuantileHasAColumn) {
  std::vector<float> column;
  std::vector<float> labels;
  for (int row = 0; row < 202; ++row) {
    column.push_back(static_cast<float>(row % 2));
    labels.push_back(static_cast<float>((1 + row % 2) * (100 + row % 101)));
  }
  const Parameters use{{"objective", "reg:quantileerror"}, {"quantile_alpha", "0.1,0.5,0.9"}};
  EXPECT_THAT(Learn(column, {.labels = {labels.data(), 202}}, use, 300),
              CloseTo({110, 150, 190, 220, 300, 380}, 0.01));
}

TEST_P(Learning, EachOfSeveralLabelsHasAProbability) {
  const float labels[] = {1, 0, 1, 1, 0, 0, 1, 0};  // row by row
  const Parameters use{
      {"objective", "binary:logistic"}, {"min_child_weight", "0"}, {"lambda", "0"}};
  EXPECT_THAT(Learn({0, 0, 1, 1}, {.labels = {labels, 4, 2}}, use, 30),
              CloseTo({1, 0.5, 0.5, 0}, 0.01));
}

// Over all the rows the label falls with the column, but within each query it rises.
TEST_P(Learning, RankingComparesRowsOnlyWithinTheirQuery) {
  const float labels[] = {0, 8, 1, 8, 1, 8, 1, 9};
  const int64_t queries[] = {7, 3, 7, 3, 7, 3, 7, 3};
  for (const char* method : {"topk", "mean"}) {
    const std::vector<float> scores = Learn(
        {0, 0, 1, 0, 1, 0, 1, 1}, {.labels = {labels, 8}, .queries = {queries, 8}},
        {{"objective", "rank:ndcg"}, {"lambdarank_pair_method", method}, {"min_child_weight", "0"}},
        5);
    EXPECT_LT(scores[0], scores[1]) << method;
  }
}

// The log of each interval is centred on that of 2, or of 30.
TEST_P(Learning, AftFindsTheTimeThatItsIntervalsSurround) {
  const float bounds[] = {1, 4, 10, 90};
  EXPECT_THAT(Learn({0, 1}, {.label_bounds = {bounds, 2, 2}},
                    {{"min_child_weight", "0"}, {"lambda", "0"}}, 100),
              CloseTo({2, 30}, 0.01));
}

}  // namespace
}  // namespace graft::test
