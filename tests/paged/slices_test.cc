// Parts of a Dataset, and Datasets appended.
#include <algorithm>

#include "graft/binary.h"
#include "paged/support.h"
#include "support/errors.h"
#include "support/files.h"

namespace graft::test {
namespace {

using testing::ElementsAre;

Table InGroupsOfTen(int64_t rows) {
  Table table = Generate({.rows = rows, .classes = 3});
  for (int64_t row = 0; row < rows; ++row) table.queries.push_back(row / 10);
  return table;
}

using Slices = OnDeviceTest;
GRAFT_ON_EACH_DEVICE(Slices);

TEST_P(Slices, OfEverySecondRowTakeTheirLabelsWeightsAndNamesAndLeaveTheSource) {
  const TempDirectory folder;
  std::vector<int64_t> rows;
  for (int64_t row = 0; row < 400; row += 2) rows.push_back(row);
  for (const int targets : {1, 3}) {
    Table table = Generate({.rows = 400, .kinds = {{2, 6}}, .targets = targets, .weighted = true});
    table.columns = {{"größe"}, {"age"}};
    const Table wanted = Slice(table, 0, 400, 2);
    const Dataset whole = Moved(ToDataset(table));
    const GraftArray before = whole.matrix()->ReadPage(0).values;

    const Dataset part = whole.Part(rows);
    Save(part, folder.path() / "part.graft", device());
    EXPECT_TRUE(SameData(Dataset::Read({.path = folder.path() / "part.graft"}), ToDataset(wanted)));
    EXPECT_TRUE(SameFile(Train(part, "", 2), Train(wanted, "", 2)));
    EXPECT_EQ(whole.matrix()->ReadPage(0).values.data, before.data);
    EXPECT_EQ(whole.matrix()->ReadPage(0).values.device, runtime_->context().device());
  }
}

TEST_P(Slices, AppendedKeepTheirGroupsApartAndStayWhereTheyAre) {
  const Table table = InGroupsOfTen(200);
  Table second = Slice(table, 100, 200);
  for (int64_t& id : second.queries) id -= 10;
  const Dataset on_host = ToDataset(Slice(table, 0, 100));
  const Dataset on_device = Moved(ToDataset(second));

  const Dataset both = Append({on_host, on_device});
  EXPECT_EQ(both.Info().rows, 200);
  EXPECT_EQ(Items(both.Info().queries), table.queries);
  EXPECT_FALSE(both.Info().streamed);
  EXPECT_EQ(both.matrix()->ReadPage(0).values.data, on_host.matrix()->ReadPage(0).values.data);
  EXPECT_EQ(both.matrix()->ReadPage(1).values.data, on_device.matrix()->ReadPage(0).values.data);
  EXPECT_TRUE(
      SameFile(Train(both, "objective=rank:ndcg", 2), Train(table, "objective=rank:ndcg", 2)));
}

TEST(Append, OpensNoDeviceAndTakesTheSameDatasetTwice) {
  const Table table = InGroupsOfTen(100);
  const Dataset data = ToDataset(table, {Layout::kCsrWithoutMissing, 3});
  const Host host{.lend = [](std::string_view kind, int32_t) {
    ADD_FAILURE() << kind << " was opened";
    return DeviceResources();
  }};
  const Dataset twice = Append({data, data.Paged({.page_bytes = 999})}, host);
  Floats wanted = Features(data);
  std::ranges::copy(Features(data), std::back_inserter(wanted));
  EXPECT_TRUE(SameBits(Features(twice), wanted));
  EXPECT_EQ(twice.Info().queries(199), 19);
  EXPECT_EQ(twice.paging().page_bytes, 999);
}

TEST(Part, OfGroupedRowsTakesWholeGroupsWhereverTheirRowsLie) {
  const Floats x{0, 1, 2, 3, 4, 5};
  const Floats weights{1, 1, 1, 1, 0, 1};
  const std::vector<int64_t> ids{7, 8, 7, 9, 9, 8};
  const Dataset data = Dataset::Dense(Of(x), {.weights = Of(weights), .queries = Of(ids)});
  EXPECT_THAT(Items(data.Part({0, 2, 3, 4}).Info().queries), ElementsAre(7, 7, 9, 9));
  EXPECT_THAT(Features(data.Part({1, 3, 5})), ElementsAre(1, 3, 5));
  EXPECT_THAT(([&] { data.Part({0, 1, 2}); }), FailsWith("whole groups", "row 1", "not row 5"));
  EXPECT_THAT(([&] { data.Part({1, 3, 5}).Part({2}); }), FailsWith("row 2", "not row 0"));
}

}  // namespace
}  // namespace graft::test
