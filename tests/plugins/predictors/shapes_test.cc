// Each predictor picks its method by the shape of the forest and of the page. These shapes lie on
// every side of those choices, and all must give the bits that a naive walk gives.
#include <hwy/targets.h>

#include <vector>

#include "plugins/predictors/rig.h"
#include "support/devices.h"

namespace graft::test {
namespace {

class PredictorShapes : public DeviceTest {
 protected:
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  // In every layout that the shape allows, on the CPU with every instruction set, and row by row.
  static void ExpectNaiveMargins(const Shape& shape) {
    const Sample sample(shape);
    std::vector layouts = {Layout::kCsr, Layout::kCsrWithZeros};
    if (shape.spacing < 100) {
      layouts.insert(layouts.end(), {Layout::kRowMajor, Layout::kColumnMajor, Layout::kPadded});
    }
    hwy::SetSupportedTargetsForTest(0);
    std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
    if (device() != "cpu") targets.resize(1);

    for (const Layout layout : layouts) {
      const std::vector<float> expected = sample.NaiveMargins(layout == Layout::kCsrWithZeros);
      const Rig rig(device(), sample, layout);
      for (const int64_t target : targets) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_TRUE(SameBits(rig.Predict(rig.page()), expected))
            << "layout " << static_cast<int>(layout) << ", " << hwy::TargetName(target);
      }
      for (int64_t row = 0; row < std::min(shape.rows, 40); ++row) {
        const auto first = expected.begin() + row * shape.outputs;
        EXPECT_TRUE(
            SameBits(rig.Predict(rig.Rows(row, 1)), std::vector(first, first + shape.outputs)))
            << "layout " << static_cast<int>(layout) << ", row " << row << " alone";
      }
    }
  }
};
GRAFT_ON_EACH_DEVICE(PredictorShapes);

TEST_P(PredictorShapes, AnyNumberOfRowsWillDo) {
  for (const int32_t rows : {1, 7, 9, 127, 128, 511, 512, 513, 1600}) {
    SCOPED_TRACE(rows);
    ExpectNaiveMargins({.rows = rows, .categorical = rows % 3});
  }
}

TEST_P(PredictorShapes, AnyNumberOfTreesWillDo) {
  for (const int32_t trees : {0, 1, 3, 4, 5, 130}) {
    SCOPED_TRACE(trees);
    ExpectNaiveMargins({.trees = trees});
  }
}

TEST_P(PredictorShapes, AnyNumberOfColumnsWillDo) {
  for (const int32_t features : {1, 3, 16, 17, 70, 150, 500}) {
    SCOPED_TRACE(features);
    ExpectNaiveMargins({.rows = 600, .features = features, .trees = 90});
  }
}

TEST_P(PredictorShapes, ColumnsMayFarOutnumberTheTrees) {
  ExpectNaiveMargins({.rows = 300, .features = 900, .trees = 12, .leaves = 100});
  ExpectNaiveMargins({.rows = 9, .features = 900, .categorical = 90, .trees = 12, .leaves = 100});
  ExpectNaiveMargins(
      {.rows = 131, .features = 900, .trees = 12, .leaves = 100, .outputs = 3, .max_leaf_size = 3});
}

TEST_P(PredictorShapes, ColumnsThatNoTreeReadsAreSkipped) {
  ExpectNaiveMargins({.spacing = 3});
  ExpectNaiveMargins({.spacing = 19});
}

TEST_P(PredictorShapes, TreesOfAnySizeWillDo) {
  for (const int32_t leaves : {1, 2, 17, 65, 256, 257, 3000}) {
    SCOPED_TRACE(leaves);
    ExpectNaiveMargins({.leaves = leaves});
  }
}

TEST_P(PredictorShapes, TreesMayFillEachLevel) {
  for (const int32_t leaves : {4, 128, 256}) {
    SCOPED_TRACE(leaves);
    ExpectNaiveMargins({.leaves = leaves, .growth = Shape::kLevelByLevel});
  }
}

TEST_P(PredictorShapes, TreesMayBeLongChains) {
  ExpectNaiveMargins({.leaves = 256, .growth = Shape::kNewestLeaf});
  ExpectNaiveMargins({.categorical = 8, .leaves = 200, .growth = Shape::kNewestLeaf});
  ExpectNaiveMargins({.leaves = 2000, .growth = Shape::kNewestLeaf});
}

TEST_P(PredictorShapes, ALevelMayHaveTensOfThousandsOfNodes) {
  ExpectNaiveMargins({.trees = 5, .leaves = 1 << 16, .growth = Shape::kLevelByLevel});
  ExpectNaiveMargins({.categorical = 5,
                      .codes = 4,
                      .trees = 1,
                      .leaves = 1 << 16,
                      .growth = Shape::kLevelByLevel});
}

TEST_P(PredictorShapes, AColumnMayHaveThousandsOfThresholds) {
  ExpectNaiveMargins({.features = 2, .thresholds = 3000, .trees = 60, .leaves = 300});
}

TEST_P(PredictorShapes, ListedCategoriesGoRightAndAnyOtherCellGoesLeft) {
  for (const int32_t codes : {1, 33, 127, 128, 300}) {
    SCOPED_TRACE(codes);
    ExpectNaiveMargins({.categorical = 10, .codes = codes});
  }
  ExpectNaiveMargins({.categorical = 10, .leaves = 600});
  ExpectNaiveMargins({.features = 400, .categorical = 100, .trees = 40});
}

TEST_P(PredictorShapes, CategoryCodesMayBeHuge) {
  ExpectNaiveMargins({.categorical = 10, .code_step = 500});
  ExpectNaiveMargins({.categorical = 10, .code_step = 800'000, .leaves = 250});
}

TEST_P(PredictorShapes, EachTreeAddsToItsOwnOutput) {
  ExpectNaiveMargins({.trees = 70, .outputs = 7});
  ExpectNaiveMargins({.trees = 4, .outputs = 7});
}

TEST_P(PredictorShapes, AVectorLeafAddsToSeveralOutputs) {
  ExpectNaiveMargins({.categorical = 3, .outputs = 5, .max_leaf_size = 5});
  ExpectNaiveMargins({.trees = 70, .outputs = 19, .max_leaf_size = 19});
  ExpectNaiveMargins({.rows = 9, .trees = 3, .outputs = 8, .max_leaf_size = 8});
  ExpectNaiveMargins({.features = 300, .leaves = 600, .outputs = 3, .max_leaf_size = 3});
}

TEST_P(PredictorShapes, SparseRowsMayHaveBillionsOfColumns) {
  ExpectNaiveMargins({.features = 200, .spacing = 10'000'000, .stored = 0.1, .categorical = 20});
}

TEST_P(PredictorShapes, SparseRowsMayBeEmpty) { ExpectNaiveMargins({.stored = 0}); }

TEST_P(PredictorShapes, AForestMayReadTensOfThousandsOfColumns) {
  for (const int32_t features : {2'000, 12'000, 50'000}) {
    SCOPED_TRACE(features);
    ExpectNaiveMargins({.rows = 130,
                        .features = features,
                        .spacing = 100,
                        .stored = 0.1,
                        .trees = features / 50,
                        .leaves = 200});
  }
}

}  // namespace
}  // namespace graft::test
