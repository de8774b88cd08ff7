// CSR and CSC arrays.
#include "arrays/fixture.h"
#include "support/files.h"

namespace graft::test {
namespace {

using Ints = std::vector<int32_t>;

class SparseArrays : public ArrayTest {
 protected:
  Dataset Csr(const Ints& offsets, const Ints& indices, const Floats& values, int64_t columns) {
    return FromCsr(Put(offsets), Put(indices), Put(values), columns);
  }

  const Floats cells_ = {1, NAN, 2, NAN, NAN, NAN, 3, 4, 0, NAN, NAN, 6};
};
GRAFT_ON_EACH_DEVICE(SparseArrays);

TEST_P(SparseArrays, MayBeOfAnyTypesInPagesOfAnySize) {
  for (const ArrayOptions& options : {ArrayOptions{}, {.copy = true}, {.page_bytes = 4}}) {
    const Dataset data = FromCsr(Put<uint64_t>({0, 2, 2, 5, 6}), Put<uint8_t>({0, 2, 0, 1, 2, 2}),
                                 Reversed(Put<double>({6, 0, 4, 3, 2, 1})), 3, options);
    EXPECT_EQ(data.Info().pages, options.page_bytes > 0 ? 4 : 1);
    EXPECT_EQ(data.Info().entries, 6);
    EXPECT_THAT(Cells(data), Are(cells_));
  }
}

TEST_P(SparseArrays, MayBeByColumn) {
  EXPECT_THAT(Cells(FromCsc(Put<int64_t>({0, 2, 3, 6}), Put<int>({0, 2, 2, 3, 0, 2}),
                            Put<int16_t>({1, 3, 4, 6, 2, 0}), 4)),
              Are(cells_));
}

TEST_P(SparseArrays, AreReadInPlaceIfSorted) {
  const Array indices = Put<int>({0, 2, 1});
  const Array values = Put<float>({1, 2, 3});
  const Dataset data = FromCsr(Put<int>({0, 2, 3}), indices, values, 3);
  EXPECT_EQ(data.matrix()->ReadPage(0).indices.data, indices.data);
  EXPECT_EQ(data.matrix()->ReadPage(0).values.data, values.data);
}

TEST_P(SparseArrays, TakeAValueAsMissingButNeverAnIndex) {
  EXPECT_THAT(
      Cells(FromCsr(Put<int>({0, 2}), Put<int>({0, 1}), Put<float>({5, 0}), 2, {.missing = 0})),
      Are({5, NAN}));
}

TEST_P(SparseArrays, AreSortedWithoutTouchingTheCallers) {
  const Ints shuffled{2, 0, 1, 2, 0, 2};
  const Floats shuffled_values{2, 1, 4, 0, 3, 6};
  const Array indices = Put(shuffled);
  const Array values = Put(shuffled_values);
  const Dataset data = FromCsr(Put<int>({0, 2, 2, 5, 6}), indices, values, 3);
  const Dataset sorted = Csr({0, 2, 2, 5, 6}, {0, 2, 0, 1, 2, 2}, {1, 2, 3, 4, 0, 6}, 3);
  const Fields labels{{"label", Put<int>({1, 5, 2, 9})}};
  EXPECT_THAT(Cells(data), Are(cells_));
  EXPECT_TRUE(SameFile(Train(With(data, labels), kFit), Train(With(sorted, labels), kFit)));
  EXPECT_EQ(Download<int32_t>(indices.data, 6), shuffled);
  EXPECT_EQ(Download<float>(values.data, 6), shuffled_values);
}

TEST_P(SparseArrays, MustNotRepeatAnIndex) {
  EXPECT_THAT([&] { Csr({0, 1, 4}, {0, 2, 1, 2}, {1, 2, 3, 4}, 3); },
              FailsWith("row 1 has column 2 twice"));
  EXPECT_THAT([&] { FromCsc(Put<int>({0, 0, 2}), Put<int>({4, 4}), Put<int>({1, 2}), 5); },
              FailsWith("row 4 has column 1 twice"));
}

TEST_P(SparseArrays, TellAStoredZeroFromAnAbsentEntry) {
  const Model model = Train(
      With(FromDense(Put<float>({-3, 0, 3, NAN})), {{"label", Put<int>({1, 2, 3, 9})}}), kFit);
  for (const Dataset& data :
       {Csr({0, 1, 1}, {0}, {0}, 1), FromCsc(Put<int>({0, 1}), Put<int>({0}), Put<int>({0}), 2)}) {
    EXPECT_THAT(Score(model, data), AreNear({2, 9}));
    EXPECT_THAT(Score(model, data, "absent=zero"), AreNear({2, 2}));
  }
  const TempDirectory folder;
  const Dataset file = Dataset::Read(
      {.path = folder.Write("x.csv", "x,id\n0,1\n,2\n"), .uses = {{"id", Role::kIgnored}}});
  EXPECT_THAT(Score(model, file), AreNear({2, 9}));
}

TEST_P(SparseArrays, MayLackTheModelsLastColumns) {
  const Model model = Train(Grid(), "", 3);
  EXPECT_EQ(Score(model, Csr({0, 1, 2, 2}, {0, 0}, {2, 15}, 1)),
            Predict(model, {{{2, 15, NAN}, Floats(3, NAN), Floats(3, NAN)}, {}}));
}

TEST_P(SparseArrays, MayHaveNoEntries) {
  EXPECT_THAT(Cells(Csr({0, 0}, {}, {}, 2)), Are({NAN, NAN}));
  EXPECT_THAT(Cells(FromCsc(Put<int>({0, 0}), Put<int>({}), Put<int>({}), 2)), Are({NAN, NAN}));
  EXPECT_EQ(Csr({0}, {}, {}, 2).Info().rows, 0);
}

TEST_P(SparseArrays, AreRefusedIfTheyMakeNoMatrix) {
  const auto of = [&](const Ints& offsets, const Ints& indices, int64_t columns = 3) {
    return [=, this] { Csr(offsets, indices, {1, 2}, columns); };
  };
  EXPECT_THAT(of({}, {0, 1}), FailsWith("CSR offsets", "none"));
  EXPECT_THAT(of({1, 2}, {0, 1}), FailsWith("from 0 to", "2"));
  EXPECT_THAT(of({0, 1}, {0, 1}), FailsWith("from 0 to", "2"));
  EXPECT_THAT(of({0, 7, 2}, {0, 1}), FailsWith("do not rise at row 1"));
  EXPECT_THAT(of({0, 2}, {0}), FailsWith("1 indices for 2 values"));
  EXPECT_THAT(of({0, 1, 2}, {0, 3}), FailsWith("row 1 has the index 3", "3 columns"));
  EXPECT_THAT(of({0, 1, 2}, {-1, 0}), FailsWith("row 0 has the index -1"));
  EXPECT_THAT(of({0, 2}, {0, 1}, -1), FailsWith("-1 columns"));
  const Array offsets = Put<int>({0, 1});
  const Array value = Put<float>({1});
  EXPECT_THAT([&] { FromCsc(offsets, Put<int>({2}), value, 2); },
              FailsWith("CSC column 0 has the index 2", "2 rows"));
  for (const Array& index : {Put<int64_t>({int64_t{1} << 32}), Put<float>({0.5})}) {
    EXPECT_THAT([&] { FromCsr(offsets, index, value, 2); }, FailsWith("index 0 is not a whole"));
  }
}

}  // namespace
}  // namespace graft::test
