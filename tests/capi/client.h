// A client of the C API: handles that free themselves, and a small table to train on.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <xgboost/c_api.h>

#include <memory>
#include <string>
#include <vector>

#include "graft/parameters.h"

namespace graft::test {

using Floats = std::vector<float>;

// Throws the library's message.
void Ok(int status);
// The message of a call that must fail.
std::string Refusal(int status);

class Owner {
 public:
  // `create` takes the place for the handle.
  Owner(const auto& create, int (*release)(void*)) : handle_(nullptr, release) {
    void* handle = nullptr;
    Ok(create(&handle));
    handle_.reset(handle);
  }

  operator void*() const { return handle_.get(); }

 private:
  std::unique_ptr<void, int (*)(void*)> handle_;
};

Owner MatrixBy(const auto& create) { return {create, XGDMatrixFree}; }
Owner NewBooster(const Parameters& parameters = {});
Owner Trained(DMatrixHandle matrix, const Parameters& parameters = {}, int rounds = 3);

// `more` is further members, each after a comma.
std::string Interface(const void* data, const std::string& type, const std::vector<int64_t>& shape,
                      const std::string& more = "");

struct Table {
  static constexpr int64_t kRows = 120;
  static constexpr int64_t kColumns = 3;

  Table();
  std::string Array() const { return Interface(values.data(), "<f4", {kRows, kColumns}); }
  Owner Matrix() const;

  Floats values;  // row by row
  Floats labels;
};

// The outputs of a call that predicts.
struct Prediction {
  const bst_ulong* shape = nullptr;
  bst_ulong dimensions = 0;
  const float* values = nullptr;

  int64_t size() const;
  Floats Values() const { return {values, values + size()}; }
};

Floats Predict(BoosterHandle booster, DMatrixHandle matrix, const std::string& config = "{}");
std::string ModelOf(BoosterHandle booster);

}  // namespace graft::test
