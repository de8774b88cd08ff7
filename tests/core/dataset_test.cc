// Arrays in memory: how they are read, and what is refused.
#include "graft/dataset.h"

#include <cmath>

#include "graft/booster.h"
#include "support/errors.h"

namespace graft::test {
namespace {

using Floats = std::vector<float>;

const Floats kX{1, 2, 3, 4};

View<const float> Of(const Floats& values) { return {values.data(), std::ssize(values)}; }

auto Making(const RowInfo& rows) {
  return [=] { Dataset::Dense(Of(kX), rows); };
}

std::string Train(const Dataset& data, const Parameters& parameters = {}) {
  return ToJson(Booster(data, parameters).Train({.rounds = 2}));
}

TEST(Dataset, NamesTheFieldAndRowOfAValueThatIsNotFinite) {
  for (const float bad : {NAN, INFINITY}) {
    const Floats values{1, 1, bad, bad};
    EXPECT_THAT(Making({.labels = Of(values)}), FailsWith("label of row 2", "finite"));
    EXPECT_THAT(Making({.weights = Of(values)}), FailsWith("weight of row 2", "finite"));
    EXPECT_THAT(Making({.base_margins = Of(values)}), FailsWith("margin of row 2", "finite"));
  }
}

TEST(Dataset, RefusesANegativeWeightAndWeightsThatAreAllZero) {
  EXPECT_THAT(Making({.weights = Of({1, -1, 1, 1})}), FailsWith("weight of row 1", "negative"));
  const Floats zeros(4, 0);
  EXPECT_THAT([&] { Train(Dataset::Dense(Of(kX), {.labels = Of(kX), .weights = Of(zeros)})); },
              FailsWith("every weight is zero, from row 0 to row 3"));
}

TEST(Dataset, RefusesAFieldOfTheWrongLength) {
  EXPECT_THAT(Making({.labels = Of({1, 2, 3, 4, 5})}), FailsWith("5 labels for 4 rows"));
  EXPECT_THAT(([] { Dataset::Dense(Of(kX), {}, {{"a"}, {"b"}}); }), FailsWith("2 columns", "1"));
}

TEST(Dataset, IsReadThroughItsStrides) {
  const Floats table{4, 8, 3, 7, 2, 6, 1, 2};  // x and y, last row first
  const auto backwards = [&](int column) {
    return View<const float>(&table[6 + column], 4, 1, -2, 1, GRAFT_HOST);
  };
  EXPECT_EQ(Train(Dataset::Dense(backwards(0), {.labels = backwards(1)})),
            Train(Dataset::Dense(Of(kX), {.labels = Of({2, 6, 7, 8})})));
}

TEST(Dataset, SortsACopyOfCsrRowsThatAreOutOfOrder) {
  const std::vector<int64_t> offsets{0, 2, 4};
  const Floats labels{2, 8};
  const auto train = [&](std::span<const int32_t> indices, const Floats& values) {
    return Train(Dataset::Csr(offsets, indices, values, 2, {.labels = Of(labels)}));
  };
  const std::vector indices{1, 0, 0, 1};
  const Floats values{9, 1, 2, 9};
  EXPECT_EQ(train(indices, values), train(std::vector{0, 1, 0, 1}, {1, 9, 2, 9}));
  EXPECT_THAT(indices, testing::ElementsAre(1, 0, 0, 1));
  EXPECT_THAT(values, testing::ElementsAre(9, 1, 2, 9));
}

TEST(Dataset, RefusesCsrThatIsNotWellFormed) {
  const auto making = [](const std::vector<int64_t>& offsets, const std::vector<int32_t>& indices) {
    return [=] { Dataset::Csr(offsets, indices, kX, 3); };
  };
  EXPECT_THAT(making({0, 2, 4}, {0, 1, 2, 2}), FailsWith("row 1", "index 2 twice"));
  EXPECT_THAT(making({0, 2, 4}, {0, 3, 1, 2}), FailsWith("row 0", "index 3", "3 columns"));
  EXPECT_THAT(making({0, 2, 4}, {0, 1, 2}), FailsWith("3 indices for 4 values"));
  EXPECT_THAT(making({0, 3, 2, 4}, {0, 1, 2, 0}), FailsWith("do not rise at row 1"));
  EXPECT_THAT(making({}, {0, 1, 2, 0}), FailsWith("offsets"));
}

TEST(Dataset, NeedsRowsColumnsAndLabelsToTrain) {
  EXPECT_THAT([] { Train(Dataset::Dense(Of({}))); }, FailsWith("no rows"));
  EXPECT_THAT([] { Train(Dataset::Dense(Of(kX))); }, FailsWith("no labels"));
  EXPECT_THAT(([] { Train(Dataset::Dense({kX.data(), 4, 0}, {.labels = Of(kX)})); }),
              FailsWith("no feature columns"));
}

TEST(Dataset, NeedsLabelsThatSuitTheObjective) {
  const Dataset data = Dataset::Dense(Of(kX), {.labels = Of(kX)});
  EXPECT_THAT(([&] { Train(data, {{"objective", "binary:logistic"}}); }),
              FailsWith("label of row 1 is 2", "multi:softprob"));
  EXPECT_THAT(([&] { Train(data, {{"objective", "multi:softprob"}, {"num_class", "3"}}); }),
              FailsWith("num_class=3", "4 classes"));
}

}  // namespace
}  // namespace graft::test
