// The fixture of the tests that train.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "graft/booster.h"
#include "oracle/train.h"
#include "support/devices.h"
#include "training/tables.h"

namespace graft::test {

// With these, a leaf of the first tree takes its rows to the mean of their labels.
inline const std::string kFit = "eta=1 lambda=0 min_child_weight=0 ";

// From "name=value name=value". Of two with one name, the later holds.
Parameters Parse(const std::string& settings);

// To 1e-5, relative or absolute.
testing::Matcher<std::vector<float>> AreNear(const std::vector<float>& expected);

// These say where the first difference is, and do not print the whole.
testing::AssertionResult SameBits(const std::vector<float>& a, const std::vector<float>& b);
testing::AssertionResult SameFile(const Model& a, const Model& b);

class TrainingTest : public DeviceTest {
 protected:
  // The settings, on the test's device.
  static Parameters On(const std::string& settings);

  Model Train(const Dataset& data, const std::string& settings, int64_t rounds = 1) const;
  Model Train(const Table& table, const std::string& settings, int64_t rounds = 1) const;
  std::vector<float> Predict(const Model& model, const Table& table,
                             Output output = Output::kPrediction) const;
  // The predictions for the training rows, after one round with kFit and these settings.
  std::vector<float> Fit(const Table& table, const std::string& settings = "") const;

  // The plain trainer's result, with the names and parameters that the core records on the CPU.
  Model AsModel(const oracle::Result& plain, const Table& table, const std::string& settings) const;

  std::vector<std::string> warnings_;
  Host host_{.log = [this](LogLevel level, std::string_view message) {
    // The vault has no objectives of its own, and host/staging_test.cc tests that it says so.
    if (device() == "vault" && message.find("runs on the host") != std::string_view::npos) return;
    if (level == LogLevel::kWarning) warnings_.emplace_back(message);
  }};
};

}  // namespace graft::test
