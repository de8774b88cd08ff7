// The "binned" DMatrix, seen through the pages that it decodes.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <map>
#include <numeric>

#include "graft/page_view.h"
#include "oracle/cuts.h"
#include "support/errors.h"
#include "training/device_matrix.h"
#include "training/training.h"

namespace graft::test {
namespace {

using testing::ElementsAre;
using testing::IsNan;

struct Decoded {
  int64_t entries = 0;
  std::vector<std::vector<float>> features;
};

template <class T>
std::vector<T> Download(const GraftArray& array, Context context) {
  std::vector<T> items(array.shape[0] * array.shape[1]);
  context.Copy(items.data(), static_cast<const T*>(array.data), std::ssize(items));
  context.Wait();
  return items;
}

class Binning : public TrainingTest {
 protected:
  Decoded Bin(const Table& table, int64_t max_bin, Form form = {}) const {
    const Runtime runtime(device(), host_);
    DeviceMatrix source(ToDataset(table, form), runtime.context());
    const auto binned =
        runtime.MakeMatrix("binned", {.source = &source}, {{"max_bin", std::to_string(max_bin)}});
    Decoded result{binned->Info().entries, {}};
    for (int64_t index = 0; index < binned->Info().pages; ++index) {
      const Page page = binned->ReadPage(index);
      result.features.resize(binned->Info().columns.size());
      for (std::vector<float>& feature : result.features) {
        feature.resize(page.first_row + page.rows, page.absent_is_zero != 0 ? 0 : kMissing);
      }
      const auto values = Download<float>(page.values, runtime.context());
      const auto offsets = Download<int64_t>(page.offsets, runtime.context());
      const auto indices = Download<int32_t>(page.indices, runtime.context());
      const int64_t width = std::ssize(result.features);
      for (int64_t at = 0; at < std::ssize(values); ++at) {
        const bool dense = page.layout == GRAFT_DENSE;
        const int64_t row =
            dense ? at / width : std::ranges::upper_bound(offsets, at) - offsets.begin() - 1;
        result.features[dense ? at % width : indices[at]][page.first_row + row] = values[at];
      }
    }
    return result;
  }
};
GRAFT_ON_EACH_DEVICE(Binning);

TEST_P(Binning, CountsThePresentCellsAndKeepsTheOthersMissing) {
  Table table = Generate({.rows = 10, .kinds = {{.count = 2}}});
  EXPECT_EQ(Bin(table, 256).entries, 20);

  table.features[0][3] = table.features[1][0] = table.features[1][9] = kMissing;
  for (const Layout layout : {Layout::kRowMajor, Layout::kCsrWithoutMissing}) {
    const Decoded decoded = Bin(table, 256, {layout});
    EXPECT_EQ(decoded.entries, 17);
    for (int cell = 0; cell < 20; ++cell) {
      EXPECT_EQ(IsMissing(decoded.features[cell % 2][cell / 2]),
                IsMissing(table.features[cell % 2][cell / 2]));
    }
  }
}

TEST_P(Binning, GivesEachValueABinWhileTheyFit) {
  EXPECT_THAT(Bin({{{5, -1, 0, -0.0F, INFINITY, FLT_MAX, 5}}, {}}, 4).features[0],
              ElementsAre(5, -FLT_MAX, 0, 0, FLT_MAX, FLT_MAX, 5));
}

TEST_P(Binning, SharesTheRowsEquallyOnceTheyDoNot) {
  EXPECT_THAT(Bin({{{1, 2, 3, 4, 5, 6}}, {}}, 3).features[0],
              ElementsAre(-FLT_MAX, -FLT_MAX, 3, 3, 5, 5));
}

TEST_P(Binning, SpendsABinOnMissingValues) {
  EXPECT_THAT(Bin({{{1, 2, 3, 4, 5, 6, kMissing}}, {}}, 3).features[0],
              ElementsAre(-FLT_MAX, -FLT_MAX, -FLT_MAX, 4, 4, 4, IsNan()));
}

TEST_P(Binning, LosesNoBinsToAFrequentValue) {
  EXPECT_THAT(Bin({{{0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4}}, {}}, 3).features[0],
              ElementsAre(-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX,
                          -FLT_MAX, 1, 1, 3, 3));
}

TEST_P(Binning, SharesAboutEquallyFromASampleOfSortedRows) {
  Table table{{std::vector<float>(600'000)}, {}};
  std::iota(table.features[0].begin(), table.features[0].end(), 0.0F);
  const Decoded decoded = Bin(table, 10);
  std::map<float, int> rows;
  for (const float lower : decoded.features[0]) ++rows[lower];
  EXPECT_EQ(rows.size(), 10U);
  for (const auto& [lower, count] : rows) EXPECT_NEAR(count, 60'000, 1500) << lower;
}

TEST_P(Binning, IsTheSameFromAnyLayoutAndPages) {
  for (const int64_t rows : {100, 1000, 1500}) {
    const Table table = Generate({.rows = rows,
                                  .kinds = {{},
                                            {.missing = 0.3},
                                            {.values = 200},
                                            {.values = 9, .categorical = true},
                                            {.count = 8, .missing = 0.9}}});
    for (const int64_t max_bin : {2, 16, 256, 512}) {
      std::vector<float> expected;
      for (const oracle::BinnedFeature& feature : oracle::Bin(table, max_bin)) {
        for (const int32_t bin : feature.bins) {
          expected.push_back(bin == oracle::kNoBin ? kMissing : feature.lower[bin]);
        }
      }
      for (const Form form : {Form{}, Form{Layout::kRowMajor, 4}, Form{Layout::kColumnMajor, 2},
                              Form{Layout::kCsrWithoutMissing, 3}}) {
        EXPECT_TRUE(SameBits(oracle::Joined(Bin(table, max_bin, form).features), expected))
            << rows << " rows, " << max_bin << " bins, " << form.pages << " pages";
      }
    }
  }
}

TEST_P(Binning, KeepsEachCellOfColumnsThatShareASlot) {
  const Table table = Exclusive(1500);
  EXPECT_TRUE(SameBits(oracle::Joined(Bin(table, 256, {Layout::kRowMajor, 2}).features),
                       oracle::Joined(Bin(table, 256, {Layout::kCsrWithoutMissing}).features)));
}

TEST_P(Binning, GivesOneModelFromTheHostsMemoryAndTheDevices) {
  const Table table = Generate({.rows = 1500, .kinds = {{.count = 3, .missing = 0.2}}});
  const Runtime runtime(device());
  for (const Form form : {Form{}, Form{Layout::kCsrWithoutMissing, 3}}) {
    const Dataset there(std::make_shared<DeviceMatrix>(ToDataset(table, form), runtime.context()));
    EXPECT_TRUE(SameFile(Train(there, "", 2), Train(table, "", 2)));
  }
}

TEST_P(Binning, IsDoneOnceForEachMaxBin) {
  const Dataset data = ToDataset(Grid());
  int binnings = 0;
  host_.add_time = [&](std::string_view phase, double) { binnings += phase == "cuts" ? 1 : 0; };
  const Model first = Train(data, "");
  Train(data, "eta=0.1");
  EXPECT_EQ(binnings, 1);
  EXPECT_FALSE(Train(data, "max_bin=4").trees == first.trees);
  EXPECT_TRUE(SameFile(Train(data, ""), first));
  EXPECT_EQ(binnings, 2);
}

TEST_P(Binning, NamesTheFirstCellThatIsNoCategorysCode) {
  for (const float code : {-1.0F, 0.5F, 65'535.0F, 1e30F, INFINITY}) {
    Table table = Grid();
    table.columns = {{"a"}, {"b", true}, {"c"}};
    table.features[1][150] = table.features[1][77] = code;
    for (const Form form : {Form{}, Form{Layout::kCsrWithoutMissing, 3}}) {
      EXPECT_THAT([&] { Train(ToDataset(table, form), ""); },
                  FailsWith("column \"b\", row 77", "whole number", "65534"))
          << code;
    }
  }
}

}  // namespace
}  // namespace graft::test
