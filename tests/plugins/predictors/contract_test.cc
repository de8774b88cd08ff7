// What predictor.h promises, beyond the walk itself.
#include <span>
#include <thread>
#include <utility>
#include <vector>

#include "graft/sdk/link.h"
#include "plugins/predictors/rig.h"
#include "support/devices.h"
#include "support/errors.h"

namespace graft::test {
namespace {

using Predictors = DeviceTest;
GRAFT_ON_EACH_DEVICE(Predictors);

// Few trees and many, with leaves of one value and of up to three.
constexpr std::pair<int32_t, int32_t> kForests[] = {{1, 1}, {40, 1}, {3, 3}, {40, 3}};

TEST_P(Predictors, HaveANameBesidesDefault) {
  const Runtime runtime(device());
  const char* name = device() == "cpu" ? "cpu_predictor" : "gpu_predictor";
  EXPECT_EQ(&runtime.Find(GRAFT_PREDICTOR, name), &runtime.Find(GRAFT_PREDICTOR, "default"));
}

TEST_P(Predictors, GiveTheStartMarginsForNoTreesAndNoColumns) {
  const Rig rig(device(), Sample({.outputs = 2}));
  const std::vector<float> scores = {0.5F, 0.2F};
  rig.predictor().Load({{}, scores, Link::kLogistic});
  const auto logit = testing::FloatNear(-1.386294F, 1e-6F);
  EXPECT_THAT(rig.Predict(DensePage({nullptr, 2, 0, rig.context().device()})),
              testing::ElementsAre(0, logit, 0, logit));
}

TEST_P(Predictors, WriteNothingForNoRows) {
  const Rig rig(device(), Sample({}));
  const std::vector<float> before = {3};
  const Buffer<float> margins(rig.context(), std::span(before));
  rig.predictor().Predict({rig.Rows(0, 0), View(margins.data(), 0, 1, rig.context().device())});
  EXPECT_EQ(margins.Download(), before);
}

TEST_P(Predictors, AccumulateRoundByRoundToTheBitsOfTheWholeForest) {
  const Sample sample({.categorical = 4, .trees = 60, .outputs = 3});
  const Rig rig(device(), sample);
  for (const size_t round : {1, 3, 20}) {
    std::vector<float> margins;
    for (size_t first = 0; first < sample.trees.size(); first += round) {
      rig.predictor().Load({std::span(sample.trees).subspan(first, round), sample.base_scores});
      margins = rig.Predict(rig.page(), margins);
    }
    EXPECT_TRUE(SameBits(margins, sample.NaiveMargins())) << round;
  }
}

TEST_P(Predictors, ApplyTheLinkOnlyWhenAsked) {
  for (const auto& [trees, leaf_size] : kForests) {
    const Sample sample({.trees = trees, .outputs = 3, .max_leaf_size = leaf_size});
    const Rig rig(device(), sample);
    std::vector<float> start;
    for (int32_t row = 0; row < sample.shape.rows; ++row) {
      start.insert(start.end(), sample.base_scores.begin(), sample.base_scores.end());
    }
    for (const Link link : {Link::kIdentity, Link::kLogistic, Link::kSoftmax, Link::kArgmax}) {
      rig.predictor().Load(sample.forest(link));
      std::vector<float> expected = sample.NaiveMargins();
      EXPECT_TRUE(SameBits(rig.Predict(rig.page(), start), expected));
      const View<float> view(expected.data(), sample.shape.rows, 3);
      for (int64_t row = 0; row < view.rows(); ++row) ApplyLink(link, view, row);
      EXPECT_TRUE(SameBits(rig.Predict(rig.page(), start, /*apply_link=*/true), expected));
    }
  }
}

TEST_P(Predictors, WriteStridedMarginsAndNothingBetweenThem) {
  for (const auto& [trees, leaf_size] : kForests) {
    const Sample sample({.trees = trees, .outputs = 3, .max_leaf_size = leaf_size});
    const Rig rig(device(), sample);
    const int64_t rows = sample.shape.rows;
    const auto arrange = [&](float* data) {
      return View<float>(data + 1, rows, 3, 2, 3 * rows, rig.context().device());
    };
    std::vector<float> expected(9 * rows, 7);
    const Buffer<float> margins(rig.context(), expected);
    rig.predictor().Predict({rig.page(), arrange(margins.data())});

    const std::vector<float> naive = sample.NaiveMargins();
    for (int64_t i = 0; i < 3 * rows; ++i) arrange(expected.data())(i / 3, i % 3) = naive[i];
    EXPECT_TRUE(SameBits(margins.Download(), expected));
  }
}

TEST_P(Predictors, ServeBatchesAndSingleRowsToSeveralThreadsAtOnce) {
  const Sample sample({.rows = 1500, .categorical = 4});
  const std::vector<float> expected = sample.NaiveMargins();
  for (const Layout layout : {Layout::kRowMajor, Layout::kCsr}) {
    const Rig rig(device(), sample, layout);
    std::vector<std::jthread> threads(4);
    for (int64_t start = 0; std::jthread & thread : threads) {
      thread = std::jthread([&, start] {
        for (int64_t first = start; first < 100; first += 4) {
          for (const int64_t count : {1400, 1}) {
            EXPECT_TRUE(SameBits(rig.Predict(rig.Rows(first, count)),
                                 std::span(expected).subspan(first, count)));
          }
        }
      });
      ++start;
    }
  }
}

TEST_P(Predictors, RefuseMarginsOfTheWrongShape) {
  const Rig rig(device(), Sample({}));
  const Buffer<float> margins(rig.context(), 1400);
  const auto predict = [&](int64_t rows, int64_t outputs) {
    rig.predictor().Predict(
        {rig.page(), View(margins.data(), rows, outputs, rig.context().device())});
  };
  EXPECT_THAT([&] { predict(699, 1); }, FailsWith("699 x 1", "700 x 1"));
  EXPECT_THAT([&] { predict(700, 2); }, FailsWith("700 x 2", "700 x 1"));
}

TEST_P(Predictors, RefuseADensePageThatLacksAColumn) {
  const Rig rig(device(), Sample({}));
  Page page = rig.page();
  page.values.shape[1] = 20;
  EXPECT_THAT([&] { rig.Predict(page); }, FailsWith("reads column 20", "20 column(s)"));
}

TEST_P(Predictors, RefuseATreeThatAddsPastTheLastOutputAndKeepTheirForest) {
  Sample sample({.outputs = 2});
  const Rig rig(device(), sample);
  const std::vector<float> expected = sample.NaiveMargins();
  sample.trees[5].output = 2;
  EXPECT_THAT([&] { rig.predictor().Load(sample.forest()); }, FailsWith("tree 5", "has 2"));
  EXPECT_TRUE(SameBits(rig.Predict(rig.page()), expected));
}

}  // namespace
}  // namespace graft::test
