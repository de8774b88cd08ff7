// A fixture that reads text through the plugin, as a host does.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "graft/runtime.h"
#include "support/files.h"

namespace graft::test {

// Stands for NaN in what Cells returns, so that tables compare with ==.
constexpr float kMissing = -999;

using Table = std::vector<std::vector<float>>;

inline Table Cells(View<const float> view) {
  Table table(view.rows());
  for (int64_t row = 0; row < view.rows(); ++row) {
    for (int64_t column = 0; column < view.columns(); ++column) {
      table[row].push_back(std::isnan(view(row, column)) ? kMissing : view(row, column));
    }
  }
  return table;
}

inline Table Cells(const std::unique_ptr<DMatrix>& dense) {
  return Cells(dense->ReadPage(0).values);
}

template <class T>
std::vector<T> Items(View<const T> view) {
  return {view.data(), view.data() + view.rows()};
}

class ReaderTest : public testing::Test {
 protected:
  explicit ReaderTest(std::string extension = ".csv") : extension_(std::move(extension)) {
    host.log = [this](LogLevel, std::string_view message) { log += message; };
  }

  std::unique_ptr<DMatrix> ReadPath(const std::string& path, std::vector<ColumnUse> uses = {},
                                    Role others = Role::kFeature) const {
    return Runtime("", host).MakeMatrix(extension_, {nullptr, path, std::move(uses), others});
  }

  // The file is named data.csv or data.svm.
  std::unique_ptr<DMatrix> Read(std::string_view text, std::vector<ColumnUse> uses = {},
                                Role others = Role::kFeature) const {
    return ReadPath(folder.Write("data" + extension_, text), std::move(uses), others);
  }

  // The message with which reading fails.
  std::string Failure(std::string_view text, std::vector<ColumnUse> uses = {}) const {
    try {
      Read(text, std::move(uses));
    } catch (const Error& error) {
      return error.what();
    }
    return "(no error)";
  }

  TempDirectory folder;
  Host host;
  std::string log;

 private:
  std::string extension_;
};

}  // namespace graft::test
