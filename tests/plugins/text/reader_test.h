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

#include "graft/page_view.h"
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

// Of every page. An absent entry is missing.
inline Table Cells(const std::unique_ptr<DMatrix>& matrix) {
  Table table;
  for (int64_t index = 0; index < matrix->Info().pages; ++index) {
    const Page raw = matrix->ReadPage(index);
    EXPECT_EQ(raw.first_row, std::ssize(table));
    const PageView page(raw);
    for (int64_t row = 0; row < page.rows(); ++row) {
      std::vector<float>& cells = table.emplace_back();
      for (int64_t column = 0; column < std::ssize(matrix->Info().columns); ++column) {
        cells.push_back(std::isnan(page.At(row, column)) ? kMissing : page.At(row, column));
      }
    }
  }
  EXPECT_EQ(matrix->Info().rows, std::ssize(table));
  return table;
}

inline std::vector<std::string> Names(const std::unique_ptr<DMatrix>& matrix) {
  std::vector<std::string> names;
  for (const Column& column : matrix->Info().columns) names.push_back(column.name);
  return names;
}

template <class T>
std::vector<T> Items(View<const T> view) {
  return {view.data(), view.data() + view.rows()};
}

class ReaderTest : public testing::Test {
 protected:
  explicit ReaderTest(std::string ending = ".csv") : extension(std::move(ending)) {
    host.log = [this](LogLevel, std::string_view message) { log += message; };
  }

  std::unique_ptr<DMatrix> ReadPath(const std::string& path, std::vector<ColumnUse> uses = {},
                                    Role others = Role::kFeature) const {
    const MatrixRequest request{
        .path = path, .uses = std::move(uses), .other_role = others, .paging = paging};
    return Runtime("", host).MakeMatrix(extension, request, parameters);
  }

  // The file is named data.csv or data.svm.
  std::unique_ptr<DMatrix> Read(std::string_view text, std::vector<ColumnUse> uses = {},
                                Role others = Role::kFeature) const {
    return ReadPath(folder.Write("data" + extension, text), std::move(uses), others);
  }

  // The message with which reading fails.
  std::string Failure(std::string_view text, std::vector<ColumnUse> uses = {},
                      Role others = Role::kFeature) const {
    try {
      Read(text, std::move(uses), others);
    } catch (const Error& error) {
      return error.what();
    }
    return "(no error)";
  }

  TempDirectory folder;
  Host host;
  std::string log;
  std::string extension;
  Parameters parameters;
  Paging paging;
};

}  // namespace graft::test
