// The updater, made by name and driven with no Booster.
#include <cmath>

#include "support/errors.h"
#include "training/device_matrix.h"
#include "training/training.h"

namespace graft::test {
namespace {

using testing::ElementsAre;

class Updater : public TrainingTest {
 protected:
  struct Result {
    std::vector<Tree> trees;
    std::vector<float> margins;
  };

  // On x = 1, 2, 3, 4, from margins of 10. There is no predictor, and the raw values are gone.
  Result Update(const std::vector<float>& gradients, const std::vector<float>& hessians,
                const std::string& settings = kFit) const {
    const Runtime runtime(device(), host_);
    const Context context = runtime.context();
    auto source = std::make_unique<DeviceMatrix>(ToDataset({{{1, 2, 3, 4}}, {}}), context);
    const auto binned = runtime.MakeMatrix("binned", {.source = source.get()});
    source.reset();

    const Buffer<float> g(context, gradients);
    const Buffer<float> h(context, hessians);
    const Buffer<float> margins(context, std::vector<float>(gradients.size(), 10));
    const auto view = [&](const Buffer<float>& buffer) {
      return View<float>::ColumnMajor(buffer.data(), buffer.size(), 1, context.device());
    };
    const auto updater = runtime.MakeUpdater(
        device() == "cpu" ? "grow_quantile_histmaker" : "grow_gpu_hist", Parse(settings));
    return {updater->Update({5, binned.get(), view(g), view(h), view(margins)}),
            margins.Download()};
  }
};
GRAFT_ON_EACH_DEVICE(Updater);

TEST_P(Updater, GrowsATreeFromGradientsAndAdvancesTheMargins) {
  const auto [trees, margins] = Update({1, 1, -6, -6}, {1, 1, 2, 2});
  ASSERT_EQ(trees.size(), 1U);
  EXPECT_THAT(trees[0].left, ElementsAre(1, -1, -1));
  EXPECT_THAT(trees[0].right, ElementsAre(2, -1, -1));
  EXPECT_EQ(trees[0].threshold[0], 3);
  EXPECT_THAT(trees[0].values, AreNear({10.0F / 6, -1, 3}));
  EXPECT_THAT(trees[0].gain, AreNear({4.0F / 2 + 144.0F / 4 - 100.0F / 6, 0, 0}));
  EXPECT_THAT(trees[0].cover, ElementsAre(6, 2, 4));
  EXPECT_THAT(margins, ElementsAre(9, 9, 13, 13));
}

TEST_P(Updater, NeverSplitsEqualGradients) {
  for (const float gradient : {0.0F, 1e-30F, 0.1F, -1e30F}) {
    const std::vector<float> gradients(4, gradient);
    EXPECT_EQ(Update(gradients, {0.3F, 0.3F, 0.3F, 0.3F}).trees[0].nodes(), 1) << gradient;
  }
  EXPECT_THAT(warnings_, testing::IsEmpty());
}

TEST_P(Updater, KeepsATinyHessianPositive) {
  for (const std::string width : {"gradient_width=narrow", "gradient_width=wide"}) {
    const auto [trees, margins] = Update({1, 0, 0, 0}, {1e-30F, 1, 1, 1}, kFit + width);
    EXPECT_EQ(trees[0].nodes(), 3);
    EXPECT_TRUE(std::isfinite(margins[0]) && margins[0] < -1e6) << margins[0];
  }
}

TEST_P(Updater, LeavesTheMarginsAloneWhereNoHessianIsPositive) {
  EXPECT_THAT(Update({1, 2, 3, 4}, {0, 0, -1, 0}).margins, testing::Each(10));
}

TEST_P(Updater, RefusesAGradientThatIsNotFinite) {
  for (const float bad : {NAN, INFINITY, -INFINITY}) {
    EXPECT_THAT(([&] { Update({1, 1, bad, bad}, {1, 1, 1, 1}); }),
                FailsWith("not finite", "backend." + device()));
    EXPECT_THAT(([&] { Update({1, 1, 1, 1}, {1, bad, 1, 1}); }), FailsWith("not finite"));
  }
}

TEST_P(Updater, RefusesTheWrongNumberOfGradients) {
  EXPECT_THAT(([&] { Update({1, 1, 1}, {1, 1, 1}); }), FailsWith("3 gradients for 4 rows"));
}

TEST_P(Updater, RefusesDataThatIsNotBinned) {
  const Dataset raw = ToDataset(Grid());
  const auto updater = Runtime(device()).MakeUpdater("hist");
  EXPECT_THAT([&] { updater->Update({.data = raw.matrix().get()}); }, FailsWith("\"binned\""));
}

}  // namespace
}  // namespace graft::test
