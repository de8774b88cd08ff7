// Streamed data gives what the same data in memory gives, in few passes.
#include <array>
#include <thread>

#include "graft/validation.h"
#include "streaming/stream.h"
#include "support/errors.h"
#include "training/device_matrix.h"

namespace graft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Streams : public TrainingTest {
 protected:
  std::vector<float> Predictions(const Model& model, const Dataset& data) const {
    return Scorer(model, On(""), host_).Predict(data);
  }
  double Scored(const Model& model, const Dataset& data) const {
    return Scorer(model, On(""), host_).Evaluate(data).at(0).value;
  }
};
GRAFT_ON_EACH_DEVICE(Streams);

TEST_P(Streams, MovedColumnsAndRecodedCategoriesTakeOnePass) {
  const Table table = Named();
  const Model model = Train(table, "", 4);
  for (const Table& given : {table, Reversed(table)}) {
    const auto stream = std::make_shared<Stream>(given);
    EXPECT_TRUE(SameBits(Predictions(model, Dataset(stream)), Predict(model, table)));
    EXPECT_EQ(stream->reads, Stream::Passes(1));
  }
}

TEST_P(Streams, ANameThatTrainingNeverSawCostsOnePassMore) {
  Table table = Named();
  const Model model = Train(table, "", 4);
  table.columns.back().categories[2] = "new";
  const auto stream = std::make_shared<Stream>(table);
  const std::vector<float> values = Predictions(model, Dataset(stream));
  EXPECT_EQ(stream->reads, Stream::Passes(2));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr(R"("new" in column "e")")));
  EXPECT_TRUE(SameBits(values, Predict(model, table)));
}

TEST_P(Streams, NumbersAreLookedUpAmongCategoriesThatAreWholeNumbers) {
  Table table = Named();
  table.columns.back().categories = {"10", "11", "12", "13", "14", "15"};
  const Model model = Train(table, "", 4);
  const std::vector<float> expected = Predict(model, table);
  table.columns.back() = {"e"};
  for (float& code : table.features.back()) code += 10;
  EXPECT_TRUE(SameBits(Predictions(model, Streamed(table)), expected));
}

TEST_P(Streams, ADensePageOfAnotherWidthIsAnErrorWhereverItComes) {
  const Model model = Train(Generate({.rows = 100}), "");
  class SparseFirst final : public DMatrix {
   public:
    const MatrixInfo& Info() const override { return dense_.Info(); }
    Page ReadPage(int64_t index) override {
      return (index == 0 ? sparse_ : dense_).matrix()->ReadPage(index);
    }

   private:
    Table table_ = Grid();
    Dataset sparse_ = ToDataset(table_, {Layout::kCsrWithoutMissing, 2});
    Dataset dense_ = ToDataset(table_, {Layout::kRowMajor, 2});
  };
  EXPECT_THAT([&] { Predictions(model, Dataset(std::make_shared<SparseFirst>())); },
              FailsWith("the data has 3 columns, but the model has 7"));
}

TEST_P(Streams, RowsOfWeightZeroAreLeftOutPageByPage) {
  Table table = Named();
  for (int64_t row = 0; row < table.rows(); ++row) {
    // Whole pages go, and so does a category.
    const bool dropped = row < 120 || row % 7 == 0 || table.features.back()[row] == 1;
    table.weights.push_back(dropped ? 0 : 1);
  }
  const Model model = Train(table, "subsample=0.7", 4);
  EXPECT_EQ(model.columns.back().categories.size(), 5);
  EXPECT_TRUE(SameFile(Train(Streamed(table), "subsample=0.7", 4), model));
  EXPECT_EQ(Scored(model, Streamed(Reversed(table))), Scored(model, ToDataset(table)));
}

TEST_P(Streams, ValidationTakesOnePassARound) {
  Table table = Generate({.rows = 900, .weighted = true});
  table.weights[400] = 0;
  const auto stream = std::make_shared<Stream>(table);
  Booster booster(ToDataset(table), On(""), host_);
  booster.AddValidation("valid", Dataset(stream));
  stream->reads.clear();
  double last = 0;
  const Model model = booster.Train(
      {.rounds = 3, .on_round = [&](int64_t, auto scores) { last = scores[0].value; }});
  EXPECT_EQ(stream->reads, Stream::Passes(3));
  EXPECT_EQ(last, Scored(model, ToDataset(table)));
}

TEST_P(Streams, ScatteredQueriesGiveTheSameModelAndOneWarning) {
  Table table = Named(900, 3);
  for (int64_t row = 0; row < table.rows(); ++row) table.queries.push_back(row * 7 % 31);
  const Model model = Train(table, "objective=rank:ndcg", 3);
  const double score = Scored(model, ToDataset(table));
  EXPECT_THAT(warnings_, IsEmpty());
  EXPECT_TRUE(SameFile(Train(Streamed(table), "objective=rank:ndcg", 3), model));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("sort the data by query")));
  EXPECT_EQ(Scored(model, Streamed(Reversed(table))), score);
}

TEST_P(Streams, AModelGoesOnWithMovedColumnsAndDropout) {
  const Table table = Named();
  const Model start = Train(table, "rate_drop=0.5", 2);
  const auto go_on = [&](const Dataset& data) {
    return Booster(data, On(""), start, host_).Train({.rounds = 5});
  };
  EXPECT_TRUE(SameFile(go_on(Streamed(Reversed(table))), go_on(ToDataset(table))));
}

TEST_P(Streams, APartIsStreamedAndKeepsItsSourceAndItsFeatureWeights) {
  const Table table = Named();
  const Model model = Train(table, "", 4);
  const std::vector<int64_t> rows = Every(3, 200, 700);
  const std::vector<float> weights = {1, 2, 3, 4, 5};
  auto stream = std::make_shared<Stream>(table);
  stream->info.feature_weights = View(weights.data(), 5);
  const std::vector<int64_t>& reads = stream->reads;
  const Dataset part = Dataset(std::move(stream)).Part(rows);
  EXPECT_THAT(reads, IsEmpty());
  EXPECT_TRUE(part.Info().streamed);
  ASSERT_EQ(part.Info().feature_weights.rows(), 5);
  EXPECT_EQ(part.Info().feature_weights(3), 4);

  const std::vector<float> all = Predict(model, table);
  std::vector<float> expected(rows.size());
  std::ranges::transform(rows, expected.begin(), [&](int64_t row) { return all[row]; });
  EXPECT_TRUE(SameBits(Predictions(model, part), expected));
  EXPECT_EQ(reads, Stream::Passes(1));
  EXPECT_THAT(Predictions(model, part.Part({})), IsEmpty());
}

TEST_P(Streams, FoldsScoreAsTheyDoInMemory) {
  const Table table = Named();
  const auto last_score = [&](const Dataset& data) {
    const auto history = CrossValidate(data, MakeFolds(data, 3, {}), On(""), {.rounds = 3}, host_);
    return std::pair(history.back()[0].value, history.back()[0].spread);
  };
  const auto expected = last_score(ToDataset(table));
  EXPECT_EQ(last_score(Streamed(table)), expected);
  EXPECT_EQ(last_score(Streamed(table).Paged({.memory_limit = 256 << 20})), expected);
}

TEST_P(Streams, DataOnTheDeviceCanBeCutMovedAndRecoded) {
  const Table table = Named();
  const Model model = Train(table, "", 4);
  const std::vector<int64_t> rows = Every(2, 0, 900);
  const Dataset expected = ToDataset(table).Part(rows);
  const Runtime runtime(device(), host_);
  for (const Dataset& host : {ToDataset(Reversed(table)), Streamed(Reversed(table))}) {
    const Dataset there(std::make_shared<DeviceMatrix>(host, runtime.context()));
    EXPECT_TRUE(SameBits(Predictions(model, there.Part(rows)), Predictions(model, expected)));
    EXPECT_EQ(Scored(model, there.Part(rows)), Scored(model, expected));
    EXPECT_EQ(there.matrix()->ReadPage(0).values.device, runtime.context().device());
  }
}

TEST_P(Streams, ThreadsPredictScoreAndBinOneDatasetAtOnce) {
  const Table table = Named(3000);
  const std::vector<int64_t> rows = Every(2, 0, 3000);
  const Model model = Train(table, "", 3);
  const std::vector<float> predictions = Predict(model, table);
  const double score = Scored(model, ToDataset(table).Part(rows));
  for (const Dataset& data : {Streamed(table), ToDataset(table, {.pages = 9})}) {
    const Dataset part = data.Part(rows);
    const auto repeated = [](auto check) {
      return std::jthread([check] {
        for (int i = 0; i < 20; ++i) check();
      });
    };
    const auto predict = [&] { EXPECT_TRUE(SameBits(Predictions(model, data), predictions)); };
    const auto validate = [&] { EXPECT_EQ(Scored(model, part), score); };
    const auto bin = [&] { EXPECT_TRUE(SameFile(Train(Dataset(data.matrix()), "", 3), model)); };
    const std::array threads = {repeated(predict),  repeated(predict), repeated(validate),
                                repeated(validate), repeated(bin),     repeated(bin)};
  }
}

}  // namespace
}  // namespace graft::test
