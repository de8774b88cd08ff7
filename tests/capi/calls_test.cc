// What XGBoost's Python package does not reach: the older calls, and how long results last.
#include <array>
#include <cmath>
#include <thread>

#include "capi/client.h"

namespace graft::test {
namespace {

using testing::HasSubstr;

class CApiCalls : public testing::Test {
 protected:
  const Table table_;
  const Owner matrix_ = table_.Matrix();
};

TEST_F(CApiCalls, AMatrixCopiesItsArraysAndABoosterKeepsWhatItNeeds) {
  const Owner booster = NewBooster();
  {
    Table spoiled;
    const Owner matrix = spoiled.Matrix();
    std::ranges::fill(spoiled.values, 0);
    std::ranges::fill(spoiled.labels, 0);
    Ok(XGBoosterUpdateOneIter(booster, 0, matrix));
  }
  Ok(XGBoosterUpdateOneIter(booster, 1, matrix_));
  EXPECT_EQ(ModelOf(booster), ModelOf(Trained(matrix_, {}, 2)));
}

TEST_F(CApiCalls, TheOlderPredictionGivesWhatTheNewerDoes) {
  const Owner booster =
      Trained(matrix_, {{"objective", "count:poisson"}, {"num_parallel_tree", "2"}});
  for (int type = 0; const int options : {0, 1, 4, 12, 16, 24, 2}) {
    bst_ulong count = 0;
    const float* values = nullptr;
    Ok(XGBoosterPredict(booster, matrix_, options, 4, 0, &count, &values));
    const Floats older(values, values + count);
    EXPECT_EQ(older,
              Predict(booster, matrix_, fmt::format(R"({{"type":{},"iteration_end":2}})", type++)));
  }
}

TEST_F(CApiCalls, GradientsOfSquaredErrorTrainAsTheObjectiveDoes) {
  const Owner booster = NewBooster();
  const float* labels = nullptr;
  bst_ulong rows = 0;
  Ok(XGDMatrixGetFloatInfo(matrix_, "label", &rows, &labels));
  Floats hessians(rows, 1);
  for (int round = 0; round < 3; ++round) {
    Floats gradients = Predict(booster, matrix_, R"({"type":1})");
    for (bst_ulong row = 0; row < rows; ++row) gradients[row] -= labels[row];
    Ok(XGBoosterBoostOneIter(booster, matrix_, gradients.data(), hessians.data(), rows));
  }
  EXPECT_EQ(Predict(booster, matrix_), Predict(Trained(matrix_, {{"base_score", "0.5"}}), matrix_));
}

TEST_F(CApiCalls, AFieldOfAnyTypeLastsWhileOthersChange) {
  const std::vector<double> weights(Table::kRows, 2);
  const float* labels = nullptr;
  const float* read = nullptr;
  bst_ulong count = 0;
  Ok(XGDMatrixGetFloatInfo(matrix_, "label", &count, &labels));
  Ok(XGDMatrixSetDenseInfo(matrix_, "weight", weights.data(), weights.size(), 2));
  Ok(XGDMatrixGetFloatInfo(matrix_, "weight", &count, &read));
  EXPECT_EQ(Floats(read, read + count), Floats(Table::kRows, 2));
  EXPECT_EQ(Floats(labels, labels + count), table_.labels);
}

TEST_F(CApiCalls, TheOlderIteratorGivesTheSameModel) {
  struct Halves {
    Table table = {};
    int64_t given = 0;
    int first_index = 0;
  };
  XGBCallbackDataIterNext* next = [](void* iterator, XGBCallbackSetData* set, void* holder) {
    constexpr int64_t kRows = Table::kRows / 2;
    auto& [table, given, first_index] = *static_cast<Halves*>(iterator);
    if (given == Table::kRows) return 0;
    std::vector<int64_t> offsets{0};
    std::vector<int> indices;
    while (offsets.size() <= kRows) {
      indices.insert(indices.end(), {first_index, 1, 2});
      offsets.push_back(std::ssize(indices));
    }
    set(holder, {kRows, Table::kColumns, offsets.data(), &table.labels[given], nullptr,
                 indices.data(), &table.values[given * Table::kColumns]});
    given += kRows;
    return 1;
  };
  const auto create = [&](Halves halves, void** out) {
    return XGDMatrixCreateFromDataIter(&halves, next, nullptr, NAN, out);
  };
  const Owner matrix = MatrixBy([&](void** out) { return create({}, out); });
  EXPECT_EQ(ModelOf(Trained(matrix)), ModelOf(Trained(matrix_)));
  void* none = nullptr;
  EXPECT_THAT(Refusal(create({.first_index = 9}, &none)), HasSubstr("9"));
}

TEST_F(CApiCalls, DumpsAndScoresTakeTheCallersNames) {
  const Owner booster = Trained(matrix_, {{"max_depth", "1"}});
  std::array names{"wave", "step", "phase"};
  bst_ulong count = 0;
  const char** texts = nullptr;
  Ok(XGBoosterDumpModelWithFeatures(booster, 3, names.data(), nullptr, 0, &count, &texts));
  EXPECT_THAT(texts[0], testing::StartsWith("0:[phase<"));

  Prediction scores;
  Ok(XGBoosterFeatureScore(
      booster, R"({"importance_type":"weight","feature_names":["a","b","c"],"tree_idx":[0]})",
      &count, &texts, &scores.dimensions, &scores.shape, &scores.values));
  EXPECT_EQ(scores.Values(), Floats{1});
  EXPECT_STREQ(texts[0], "c");
}

TEST_F(CApiCalls, EachThreadHasItsOwnResultsAndItsOwnError) {
  const Owner booster = Trained(matrix_);
  Prediction batch;
  Ok(XGBoosterPredictFromDMatrix(booster, matrix_, "{}", &batch.shape, &batch.dimensions,
                                 &batch.values));
  const std::string error = Refusal(XGBoosterFree(nullptr));

  std::array<Floats, 4> singly;
  {
    std::vector<std::jthread> threads;
    threads.reserve(singly.size());
    for (Floats& results : singly) {
      threads.emplace_back([&] {
        XGDMatrixFree(nullptr);
        for (int64_t row = 0; row < Table::kRows; ++row) {
          const std::string array = Interface(&table_.values[3 * row], "<f4", {1, 3});
          Prediction one;
          Ok(XGBoosterPredictFromDense(booster, array.c_str(), "{}", nullptr, &one.shape,
                                       &one.dimensions, &one.values));
          results.push_back(one.values[0]);
        }
      });
    }
  }
  EXPECT_THAT(singly, testing::Each(batch.Values()));
  EXPECT_EQ(XGBGetLastError(), error);
}

}  // namespace
}  // namespace graft::test
