// A few rows take a shorter way through the library than a batch, to the same results.
#include <bit>
#include <cmath>

#include "capi/client.h"

namespace graft::test {
namespace {

using testing::HasSubstr;

class CApiRows : public testing::Test {
 protected:
  Floats Dense(const std::string& array, const std::string& config = "{}") const {
    Prediction out;
    Ok(XGBoosterPredictFromDense(booster_, array.c_str(), config.c_str(), nullptr, &out.shape,
                                 &out.dimensions, &out.values));
    return out.Values();
  }

  int Sparse(const std::vector<int32_t>& offsets, const std::vector<int32_t>& indices,
             const Floats& values, Prediction& out) const {
    return XGBoosterPredictFromCSR(
        booster_, Interface(offsets.data(), "<i4", {std::ssize(offsets)}).c_str(),
        Interface(indices.data(), "<i4", {std::ssize(indices)}).c_str(),
        Interface(values.data(), "<f4", {std::ssize(values)}).c_str(), Table::kColumns, "{}",
        nullptr, &out.shape, &out.dimensions, &out.values);
  }

  std::string Rows(int64_t first, int64_t count) const {
    return Interface(&table_.values[first * Table::kColumns], "<f4", {count, Table::kColumns});
  }

  const Table table_;
  const Owner matrix_ = table_.Matrix();
  const Owner booster_ = Trained(matrix_, {{"objective", "multi:softprob"}, {"num_class", "9"}}, 5);
};

TEST_F(CApiRows, AFewAtATimeGiveTheBatchsResultsOfEveryKind) {
  for (const char* config : {"{}", R"({"type":1})", R"({"type":2})", R"({"type":6})",
                             R"({"iteration_end":2})", R"({"missing":2})"}) {
    for (const int64_t count : {1, 3, 40}) {
      Floats joined;
      for (int64_t first = 0; first < Table::kRows; first += count) {
        std::ranges::copy(Dense(Rows(first, count), config), std::back_inserter(joined));
      }
      EXPECT_EQ(joined, Dense(table_.Array(), config)) << config << ", by " << count;
    }
  }
}

TEST_F(CApiRows, MayLieWithAnyStrides) {
  const Floats cells{0.5, 9, 3, 9, 1, 9, -0.5, 9, 7, 9, 2, 9};
  const Floats packed{0.5, 3, 1, -0.5, 7, 2};
  const Floats padded{0.5, 3, 1, 9, -0.5, 7, 2};
  const Floats expected = Dense(Interface(packed.data(), "<f4", {2, 3}));
  EXPECT_EQ(Dense(Interface(cells.data(), "<f4", {2, 3}, R"(,"strides":[24,8])")), expected);
  EXPECT_EQ(Dense(Interface(padded.data(), "<f4", {2, 3}, R"(,"strides":[16,4])")), expected);
}

TEST_F(CApiRows, MayBeSparseInAnyOrderAndEmpty) {
  const Floats cells{0.5, NAN, 1, NAN, NAN, NAN};
  const Floats expected = Dense(Interface(cells.data(), "<f4", {2, 3}));
  Prediction out;
  Ok(Sparse({0, 2, 2}, {0, 2}, {0.5, 1}, out));
  EXPECT_EQ(out.Values(), expected);
  Ok(Sparse({0, 2, 2}, {2, 0}, {1, 0.5}, out));
  EXPECT_EQ(out.Values(), expected);
  Ok(Sparse({0, 0}, {}, {}, out));
  EXPECT_EQ(out.Values(), Floats(expected.begin() + 9, expected.end()));
}

TEST_F(CApiRows, AreCheckedAsABatchIs) {
  Prediction out;
  EXPECT_THAT(Refusal(Sparse({0, 2}, {0, 3}, {1, 1}, out)), HasSubstr("index 3"));
  EXPECT_THAT(Refusal(Sparse({0, 2}, {1, 1}, {1, 1}, out)), HasSubstr("twice"));
  EXPECT_THAT(Refusal(Sparse({0, 3, 2}, {0, 1}, {1, 1}, out)), HasSubstr("offsets"));
  EXPECT_THAT(Refusal(Sparse({0, 2}, {0}, {1, 1}, out)), HasSubstr("indices"));
}

TEST_F(CApiRows, AreCheckedThoughOnlyTheirAddressIsNew) {
  const auto at = [](const std::string& address) {
    return R"({"data":[)" + address + R"(,true],"shape":[1,3],"typestr":"<f4","version":3})";
  };
  const std::string first = std::to_string(std::bit_cast<uintptr_t>(table_.values.data()));
  EXPECT_EQ(Dense(at(first)), Dense(Rows(0, 1)));
  for (const std::string& address : {std::string("0"), "0" + first, "-" + first, first + first}) {
    Prediction out;
    EXPECT_THAT(Refusal(XGBoosterPredictFromDense(booster_, at(address).c_str(), "{}", nullptr,
                                                  &out.shape, &out.dimensions, &out.values)),
                HasSubstr("the array interface"))
        << address;
  }
}

TEST_F(CApiRows, FollowTheModelAsItGrows) {
  const Floats before = Dense(Rows(0, 1));
  Ok(XGBoosterUpdateOneIter(booster_, 5, matrix_));
  const Floats batch = Predict(booster_, matrix_);
  EXPECT_NE(Dense(Rows(0, 1)), before);
  EXPECT_EQ(Dense(Rows(0, 1)), Floats(batch.begin(), batch.begin() + 9));
}

}  // namespace
}  // namespace graft::test
