// A caller's iterator.
#include <stdexcept>

#include "graft/page_view.h"
#include "paged/support.h"
#include "support/errors.h"
#include "support/file_size_limit.h"
#include "training/training.h"

namespace graft::test {
namespace {

using testing::ElementsAre;

const Floats kX{0, 1, 2, 1};

class Iterator : public OnDeviceTest {
 protected:
  // Batches of `size` rows, in the device's memory.
  Dataset OnDevice(const Table& table, int64_t size, Layout layout = Layout::kRowMajor) const {
    return Scripted([=, this](int, int batch) -> std::optional<Dataset> {
      if (batch * size >= table.rows()) return std::nullopt;
      const Table rows = Slice(table, batch * size, std::min(table.rows(), (batch + 1) * size));
      return Moved(ToDataset(rows, {layout}));
    });
  }
};
GRAFT_ON_EACH_DEVICE(Iterator);

TEST_P(Iterator, GivesTheWholeArraysModelFromHostOrDeviceAtAnyNumberOfBins) {
  for (const int64_t rows : {100, 1000, 1500}) {
    const Table table = Generate({.rows = rows, .kinds = {{.count = 3}, {.missing = 0.3}}});
    for (const std::string bins : {"2", "16", "256", "512"}) {
      SCOPED_TRACE(testing::Message() << rows << " rows, " << bins << " bins");
      const auto train = [&](const Dataset& data) { return Train(data, "max_bin=" + bins, 2); };
      const Model whole = train(ToDataset(table));
      EXPECT_TRUE(SameFile(train(InBatches(table, {1, 37, 90})), whole));
      EXPECT_TRUE(SameFile(train(OnDevice(table, 64)), whole));
      EXPECT_TRUE(SameFile(train(OnDevice(table, 700, Layout::kCsrWithoutMissing)), whole));
    }
  }
}

TEST_P(Iterator, MayMixSizesLayoutsAndEmptyBatchesWithOrWithoutACache) {
  const Table table = Mixed(3000);
  const Model whole = Train(table, "subsample=0.8", 3);
  const TempDirectory folder;
  for (const Paging& paging : {Paging(), Paging{.cache = folder.path(), .page_bytes = 8192}}) {
    const Dataset data = InBatches(table, {0, 700, 700, 701, 1500, 2900, 3000}, kEveryForm, paging);
    EXPECT_TRUE(SameFile(Train(data, "subsample=0.8", 3), whole));
    EXPECT_TRUE(SameBits(Scorer(whole, On(""), host_).Predict(data), Predict(whole, table)));
    EXPECT_EQ(OpenIn(folder).size(), paging.on() ? 1 : 0);
  }
  EXPECT_TRUE(HoldsNothing(folder));
}

TEST_P(Iterator, WhoseBinsFillTheDiskSaysSoAndCanBeTriedAgain) {
  const Table table = Mixed(3000);
  const TempDirectory folder;
  const Dataset data = InBatches(table, {1000}, {{}}, {.cache = folder.path(), .page_bytes = 8192});
  const auto train = [&] {
    const FileSizeLimit limit(20'000);
    Train(data, "");
  };
  EXPECT_THAT(train, FailsWith("cannot write to the cache in " + folder.path().string()));
  EXPECT_TRUE(HoldsNothing(folder));
  EXPECT_TRUE(SameFile(Train(data, ""), Train(table, "")));
}

TEST_P(Iterator, ThatShufflesItsFeaturesOnTheDeviceIsRefused) {
  const Table table = Generate({.rows = 500, .kinds = {{.count = 3, .missing = 0.2}}});
  const Dataset data = Scripted([&](int pass, int batch) -> std::optional<Dataset> {
    if (batch == 2) return std::nullopt;
    Table rows = table;
    if (pass > 0 && batch == 1) std::ranges::reverse(rows.features[2]);
    return Moved(ToDataset(rows));
  });
  EXPECT_THAT([&] { Train(data, ""); }, FailsWith("later pass: batch 1 has other features"));
}

TEST_P(Iterator, MayGiveABatchWhoseRowsAllWeighNothing) {
  Table table = Generate({.rows = 300, .weighted = true});
  std::fill_n(table.weights.begin() + 100, 100, 0);
  EXPECT_TRUE(SameFile(Train(InBatches(table, {100, 200}), "", 2), Train(table, "", 2)));
}

TEST_P(Iterator, CannotRenumberCategoriesInAGpusMemory) {
  if (device() == "cpu") GTEST_SKIP() << "its memory is the host's";
  const auto batch = [&](std::vector<std::string> names) {
    return Moved(Dataset::Dense(Of(kX), {.labels = Of(kX)}, {{"tree", true, std::move(names)}}));
  };
  const Dataset oak = batch({"oak", "elm", "ash"});
  EXPECT_EQ(Train(Listed({oak, oak}), "").columns, oak.Info().columns);
  EXPECT_THAT(([&] { Train(Listed({oak, batch({"ash", "elm", "yew"})}), ""); }),
              FailsWith("different categories in column 0", "same list"));
}

TEST(Batches, AreTheWholeWithAllItsRowInformationInAnyOrderOfReading) {
  Table table =
      Generate({.rows = 60, .kinds = {{3, 0, false, 0.4}}, .targets = 3, .weighted = true});
  for (int64_t row = 0; row < 60; ++row) table.queries.push_back(row % 7 - 3);
  table.bounds = {Floats(60, 1), Floats(60, INFINITY)};
  const Dataset data = InBatches(table, {10, 25, 25, 50}, kEveryForm);
  EXPECT_TRUE(data.Info().streamed);
  EXPECT_TRUE(SameData(data, ToDataset(table)));
  for (int64_t index = data.Info().pages - 1, end = 60; index >= 0; --index) {
    const Page page = data.matrix()->ReadPage(index);
    EXPECT_EQ(page.first_row + page.rows, std::exchange(end, page.first_row));
    EXPECT_THAT(PageView(page).At(0, 1), testing::NanSensitiveFloatEq(table.features[1][end]));
  }
}

TEST(Batches, AreHandedOverWithNoCopyAndNotKept) {
  std::weak_ptr<DMatrix> latest;
  const Dataset data = Scripted([&](int, int batch) -> std::optional<Dataset> {
    EXPECT_TRUE(latest.expired());
    if (batch == 2) return std::nullopt;
    Dataset rows = Dataset::Dense(Of(kX).Rows(2 * batch, 2));
    latest = rows.matrix();
    return rows;
  });
  EXPECT_EQ(data.matrix()->ReadPage(1).values.data, &kX[2]);
  EXPECT_EQ(data.matrix()->ReadPage(0).values.data, kX.data());
}

TEST(Batches, HaveTheirCategoriesAndClassesMergedAsACsvWouldGiveThem) {
  const TempDirectory folder;
  const auto read = [&](const std::string& rows) {
    return Dataset::Read({.path = folder.Write("rows.csv", "x,tree,y\n" + rows),
                          .uses = {{"y", Role::kClass}, {"tree", Role::kCategory}}});
  };
  const std::string first = "1,oak,no\n2,\xC3\xA9rable,yes\n3,,no\n";
  const std::string second = "4,ash,maybe\n5,oak,yes\n6,Yew,yes\n";
  EXPECT_TRUE(SameData(Listed({read(first), read(second)}), read(first + second)));
}

TEST(Batches, OfSparseRowsAreRenumberedInACopy) {
  const std::vector<int64_t> offsets{0, 2, 2, 3, 4};
  const std::vector<int32_t> indices{0, 1, 1, 0};
  const auto batch = [&](std::vector<std::string> names) {
    return Dataset::Csr(offsets, indices, kX, 2, {}, {{"x"}, {"tree", true, std::move(names)}});
  };
  const Dataset data = Listed({batch({"oak", "elm", "ash"}), batch({"ash", "fir", "yew"})});
  EXPECT_THAT(data.Info().columns[1].categories, ElementsAre("ash", "elm", "fir", "oak", "yew"));
  const float gap = kMissing;
  EXPECT_TRUE(SameBits(Features(data), {0, 1, gap, gap, gap, 0, 1, gap,  //
                                        0, 2, gap, gap, gap, 4, 1, gap}));
  EXPECT_THAT(kX, ElementsAre(0, 1, 2, 1));
  EXPECT_THAT(([&] { Features(Listed({batch({"a", "b", "c"}), batch({"a", "d"})})); }),
              FailsWith("row 6 has the code 2 in column 1", "2 categories"));
}

TEST(Batches, MayHaveNoRowsAtAllButThereMustBeOne) {
  const Dataset data = Listed({Dataset::Dense({kX.data(), 0, 3})});
  EXPECT_EQ(data.Info().columns.size(), 3);
  EXPECT_THAT(Features(data), testing::IsEmpty());
  EXPECT_THAT([] { Listed({}); }, FailsWith("no batches"));
}

TEST(Batches, MustAgreeInTheirColumnsAndFields) {
  const auto after_plain = [](const Dataset& second) {
    return [=] { Listed({Dataset::Dense(Of(kX), {.labels = Of(kX)}, {{"x"}}), second}); };
  };
  const auto with = [&](const RowInfo& rows, const Column& column = {"x"}) {
    return after_plain(Dataset::Dense(Of(kX), rows, {column}));
  };
  const std::vector<int64_t> ids{1, 1, 2, 2};
  EXPECT_THAT(after_plain(Dataset::Dense(Of(kX, 2))),
              FailsWith("batch 1 has 2 column(s)", "have 1"));
  EXPECT_THAT(with({.labels = Of(kX)}, {"z"}), FailsWith("\"z\" in column 0", "\"x\""));
  EXPECT_THAT(with({.labels = Of(kX)}, {"x", true}), FailsWith("has categories", "have numbers"));
  EXPECT_THAT(with({}), FailsWith("0 label(s) a row"));
  EXPECT_THAT(with({.labels = Of(kX), .weights = Of(kX)}), FailsWith("1 weight(s) a row"));
  EXPECT_THAT(with({.labels = Of(kX), .queries = Of(ids)}), FailsWith("1 query id(s) a row"));
  EXPECT_THAT(with({Of(kX), {"a", "b", "c"}}), FailsWith("named classes for labels"));
}

TEST(Batches, ThatFailKeepTheIteratorsMessageAndCanBeTriedAgain) {
  const TempDirectory folder;
  const auto failing_in = [&](int failing) {
    return Scripted(
        [=](int pass, int batch) -> std::optional<Dataset> {
          if (pass == failing && batch == 1) throw std::runtime_error("the server hung up");
          if (batch == 3) return std::nullopt;
          return Dataset::Dense(Of(kX), {.labels = Of(kX)});
        },
        {.cache = folder.path()});
  };
  const auto hung_up = FailsWith("iterator failed at batch 1", "the server hung up");
  EXPECT_THAT([&] { failing_in(0); }, hung_up);
  for (const int pass : {1, 2, 3}) {
    const Dataset data = failing_in(pass);
    EXPECT_THAT([&] { Booster(data, {}); }, hung_up);
    EXPECT_TRUE(HoldsNothing(folder));
    EXPECT_TRUE(SameData(data, failing_in(-1)));
  }
}

TEST(Batches, ThatChangeOnALaterPassAreRefused) {
  const TempDirectory folder;
  const Table table = Generate({.rows = 40'000, .kinds = {{3, 0, false, 0.1}}});
  // Three batches, of which the second is edited after the first pass.
  const auto training = [&](Layout layout, const std::function<void(Table&)>& edit, int count = 3) {
    return [=, &table, &folder] {
      const auto make = [&](int pass, int batch) -> std::optional<Dataset> {
        if (batch == (pass == 0 ? 3 : count)) return std::nullopt;
        Table rows = batch == 1 ? table : Slice(table, 0, 10);
        if (pass > 0 && batch == 1) edit(rows);
        return ToDataset(rows, {layout});
      };
      Booster(Scripted(make, {.cache = folder.path()}), {});
    };
  };
  const auto changed = [](const char* how) { return FailsWith("other data on a later pass", how); };
  for (const Layout layout : {Layout::kRowMajor, Layout::kColumnMajor, Layout::kCsrWithoutZeros}) {
    EXPECT_THAT(training(layout, [](Table& rows) { rows.features[2].back() = 77; }),
                changed("batch 1 has other features"));
  }
  const Layout sparse = Layout::kCsrWithoutMissing;
  EXPECT_THAT(training(sparse, [](Table& rows) { rows = Slice(rows, 0, 99); }),
              changed("batch 1 has 99 rows in place of 40000"));
  EXPECT_THAT(training(sparse, [](Table& rows) { std::ranges::fill(rows.features[0], 1); }),
              changed("entries in place of"));
  EXPECT_THAT(training(sparse, [](Table& rows) { rows.targets[0][5] += 1; }),
              changed("batch 1 has other labels"));
  EXPECT_THAT(training(sparse, [](Table& rows) { rows.columns[0].name = "new"; }),
              changed("batch 1 has other columns"));
  EXPECT_THAT(training(sparse, [](Table&) {}, 2), changed("batch 2 never came"));
  EXPECT_THAT(training(sparse, [](Table&) {}, 4), changed("batch 3 is new"));
  EXPECT_TRUE(HoldsNothing(folder));
}

TEST(Batches, MayHaveOtherStridesOnALaterPass) {
  const Table table = Mixed(5000);
  const Dataset data = Scripted([&](int pass, int batch) -> std::optional<Dataset> {
    if (batch == 1) return std::nullopt;
    return ToDataset(table, {pass == 0 ? Layout::kRowMajor : Layout::kColumnMajor});
  });
  EXPECT_TRUE(SameData(data, ToDataset(table)));
}

}  // namespace
}  // namespace graft::test
