// The calls for CUDA's arrays, on each device that has memory of its own.

#include <array>
#include <list>
#include <optional>
#include <utility>

#include "capi/client.h"
#include "graft/buffer.h"
#include "graft/runtime.h"
#include "support/devices.h"

namespace graft::test {
namespace {

class CApiOnGpu : public DeviceTest {
 protected:
  Context context() {
    if (!runtime_) runtime_.emplace(device());
    return runtime_->context();
  }

  // Row-major. Older producers name no stream.
  template <class T>
  std::string Put(const std::vector<T>& values, const std::string& type, int64_t columns = 1,
                  const std::string& stream = R"(,"stream":null)") {
    const std::span bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    const void* data = blocks_.emplace_back(context(), bytes).data();
    context().Wait();
    return Interface(data, type, {std::ssize(values) / columns, columns}, stream);
  }

  Floats Download(const Prediction& prediction) {
    Floats values(prediction.size());
    context().Copy(values.data(), prediction.values, prediction.size());
    context().Wait();
    return values;
  }

  Owner Matrix() {
    Owner matrix = MatrixBy([&](void** out) {
      return XGDMatrixCreateFromCudaArrayInterface(Put(table_.values, "<f4", 3).c_str(), "{}", out);
    });
    Ok(XGDMatrixSetInfoFromInterface(matrix, "label", Put(table_.labels, "<f4", 1, "").c_str()));
    return matrix;
  }

  const Table table_;
  const Owner host_matrix_ = table_.Matrix();
  const Owner host_booster_ = Trained(host_matrix_);

 private:
  std::optional<Runtime> runtime_;
  std::list<Buffer<char>> blocks_;
};
GRAFT_ON_EACH_GPU(CApiOnGpu);

TEST_P(CApiOnGpu, ArraysTrainTheHostsModelThereOrOnTheCpu) {
  const Owner matrix = Matrix();
  for (const std::string& where : {device(), std::string("cpu")}) {
    const Owner booster = Trained(matrix, {{"device", where}});
    EXPECT_EQ(ModelOf(booster), ModelOf(host_booster_)) << where;
    EXPECT_EQ(Predict(booster, matrix), Predict(host_booster_, host_matrix_)) << where;
  }
}

TEST_P(CApiOnGpu, AMatrixIsSlicedAndCounted) {
  const std::array rows{7, 0, 7};
  const Owner slice =
      MatrixBy([&](void** out) { return XGDMatrixSliceDMatrix(Matrix(), rows.data(), 3, out); });
  const Floats all = Predict(host_booster_, host_matrix_);
  EXPECT_THAT(Predict(host_booster_, slice), testing::ElementsAre(all[7], all[0], all[7]));
  bst_ulong present = 0;
  Ok(XGDMatrixNumNonMissing(Matrix(), &present));
  EXPECT_EQ(present, 3 * 120 - 14);
}

TEST_P(CApiOnGpu, BatchesTrainTheHostsModel) {
  const Owner proxy = MatrixBy(XGProxyDMatrixCreate);
  Ok(XGProxyDMatrixSetDataCudaArrayInterface(proxy, Put(table_.values, "<f4", 3).c_str()));
  const std::vector<int16_t> labels(table_.labels.begin(), table_.labels.end());
  Ok(XGDMatrixSetInfoFromInterface(proxy, "label", Put(labels, "<i2").c_str()));
  bool given = false;
  const auto reset = [](void* flag) { *static_cast<bool*>(flag) = false; };
  const auto next = [](void* flag) {
    return std::exchange(*static_cast<bool*>(flag), true) ? 0 : 1;
  };
  const auto binned = [&](const auto& create, void* reference) {
    return MatrixBy(
        [&](void** out) { return create(&given, proxy, reference, reset, next, "{}", out); });
  };
  const std::array matrices{
      binned(XGQuantileDMatrixCreateFromCallback, nullptr),
      binned(XGQuantileDMatrixCreateFromCallback, host_matrix_),
      binned(XGExtMemQuantileDMatrixCreateFromCallback, nullptr), MatrixBy([&](void** out) {
        return XGDMatrixCreateFromCallback(&given, proxy, reset, next, "{}", out);
      })};
  for (const Owner& matrix : matrices) {
    EXPECT_EQ(ModelOf(Trained(matrix, {{"device", device()}})), ModelOf(host_booster_));
    EXPECT_EQ(ModelOf(Trained(matrix)), ModelOf(host_booster_));
  }
}

TEST_P(CApiOnGpu, GradientsMayLieThere) {
  Floats ones(Table::kRows, 1);
  const Owner booster = NewBooster({{"device", device()}});
  Ok(XGBoosterTrainOneIter(booster, Matrix(), 0, Put(table_.labels, "<f4").c_str(),
                           Put(ones, "<f4").c_str()));
  const Owner expected = NewBooster();
  Ok(XGBoosterBoostOneIter(expected, host_matrix_, Floats(table_.labels).data(), ones.data(), 120));
  EXPECT_EQ(ModelOf(booster), ModelOf(expected));
}

TEST_P(CApiOnGpu, PredictionInPlaceLeavesItsResultsThere) {
  const Owner proxy = MatrixBy(XGProxyDMatrixCreate);
  Ok(XGDMatrixSetInfoFromInterface(proxy, "base_margin", Put(table_.labels, "<f4").c_str()));
  Prediction out;
  Ok(XGBoosterPredictFromCudaArray(host_booster_, Put(table_.values, "<f4", 3).c_str(), "{}", proxy,
                                   &out.shape, &out.dimensions, &out.values));
  const Floats values = Download(out);
  Ok(XGDMatrixSetFloatInfo(host_matrix_, "base_margin", table_.labels.data(), Table::kRows));
  EXPECT_EQ(values, Predict(host_booster_, host_matrix_));
}

TEST_P(CApiOnGpu, CategoriesAreMatchedByTheirNames) {
  const auto columns = [&](const std::string& letters, const std::vector<int64_t>& numbers) {
    const std::string codes = Put(std::vector<int8_t>{0, 1, 0, 1}, "|i1");
    return fmt::format(R"([[{{"offsets":{},"values":{}}},{}],[{},{}]])",
                       Put(std::vector{0, 3, 6}, "<i4"),
                       Put(std::vector(letters.begin(), letters.end()), "|i1"), codes,
                       Put(numbers, "<i8"), Put(std::vector<int8_t>{0, 0, 1, 1}, "|i1"));
  };
  constexpr int64_t kLarge = (int64_t{1} << 40) + 1;
  const Owner matrix = MatrixBy([&](void** out) {
    return XGDMatrixCreateFromCudaColumnar(columns("ashelm", {-kLarge, kLarge}).c_str(), "{}", out);
  });
  Ok(XGDMatrixSetFloatInfo(matrix, "label", Floats{1, 2, 4, 8}.data(), 4));
  const Owner booster = Trained(matrix, {{"device", device()}, {"eta", "1"}, {"lambda", "0"}}, 1);
  Prediction out;
  Ok(XGBoosterPredictFromCudaColumnar(booster, columns("elmash", {kLarge, -kLarge}).c_str(), "{}",
                                      nullptr, &out.shape, &out.dimensions, &out.values));
  EXPECT_EQ(Download(out), (Floats{8, 4, 2, 1}));
  EXPECT_THAT(ModelOf(booster), testing::HasSubstr(fmt::format("[{},{}]", -kLarge, kLarge)));
}

}  // namespace
}  // namespace graft::test
