#include "capi/client.h"

#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

namespace graft::test {

void Ok(int status) {
  if (status != 0) throw Error(XGBGetLastError());
}

std::string Refusal(int status) { return status == -1 ? XGBGetLastError() : "it did not fail"; }

Owner NewBooster(const Parameters& parameters) {
  Owner booster([](void** out) { return XGBoosterCreate(nullptr, 0, out); }, XGBoosterFree);
  for (const auto& [name, value] : parameters) {
    Ok(XGBoosterSetParam(booster, name.c_str(), value.c_str()));
  }
  return booster;
}

Owner Trained(DMatrixHandle matrix, const Parameters& parameters, int rounds) {
  Owner booster = NewBooster(parameters);
  for (int round = 0; round < rounds; ++round) Ok(XGBoosterUpdateOneIter(booster, round, matrix));
  return booster;
}

std::string Interface(const void* data, const std::string& type, const std::vector<int64_t>& shape,
                      const std::string& more) {
  return fmt::format(R"({{"data":[{},true],"typestr":"{}","shape":[{}],"version":3{}}})",
                     std::bit_cast<uintptr_t>(data), type, fmt::join(shape, ","), more);
}

Table::Table() {
  for (int row = 0; row < kRows; ++row) {
    const float a = std::sin(static_cast<float>(row));
    const auto b = static_cast<float>(row % 11);
    const auto c = static_cast<float>(row % 4);
    values.insert(values.end(), {a, row % 9 == 0 ? NAN : b, c});
    labels.push_back(std::round(a + b / 4 + c + 1));
  }
}

Owner Table::Matrix() const {
  Owner matrix =
      MatrixBy([&](void** out) { return XGDMatrixCreateFromDense(Array().c_str(), "{}", out); });
  Ok(XGDMatrixSetFloatInfo(matrix, "label", labels.data(), kRows));
  return matrix;
}

int64_t Prediction::size() const {
  return std::accumulate(shape, shape + dimensions, int64_t{1}, std::multiplies());
}

Floats Predict(BoosterHandle booster, DMatrixHandle matrix, const std::string& config) {
  Prediction out;
  Ok(XGBoosterPredictFromDMatrix(booster, matrix, config.c_str(), &out.shape, &out.dimensions,
                                 &out.values));
  return out.Values();
}

std::string ModelOf(BoosterHandle booster) {
  bst_ulong size = 0;
  const char* bytes = nullptr;
  Ok(XGBoosterSaveModelToBuffer(booster, R"({"format":"json"})", &size, &bytes));
  return {bytes, size};
}

}  // namespace graft::test
