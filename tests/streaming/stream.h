#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "training/training.h"

namespace graft::test {

// A streamed matrix that notes each page that is read. Its pages are by turns row-major,
// column-major, CSR, and some rows of a larger CSR page. Each of the first three kinds shares one
// array, so a page that is used after its time holds another's cells.
class Stream final : public DMatrix {
 public:
  static constexpr int64_t kPages = 9;

  explicit Stream(const Table& table)
      : kinds_{ToDataset(table, {Layout::kRowMajor, kPages}),
               ToDataset(table, {Layout::kColumnMajor, kPages}),
               ToDataset(table, {Layout::kCsrWithoutMissing, kPages})},
        whole_(ToDataset(table, {Layout::kCsrWithoutMissing})),
        info(kinds_[0].Info()) {
    info.streamed = true;
  }

  const MatrixInfo& Info() const override { return info; }

  Page ReadPage(int64_t index) override {
    reads.push_back(index);
    if (index % 4 < 3) return kinds_[index % 4].matrix()->ReadPage(index);
    const Page like = kinds_[0].matrix()->ReadPage(index);
    return RowsOf(whole_.matrix()->ReadPage(0), like.first_row, like.rows);
  }

  // What `reads` is after so many passes in order.
  static std::vector<int64_t> Passes(int64_t count) {
    std::vector<int64_t> pages(count * kPages);
    for (size_t i = 0; i < pages.size(); ++i) pages[i] = i % kPages;
    return pages;
  }

 private:
  std::vector<Dataset> kinds_;
  Dataset whole_;

 public:
  MatrixInfo info;
  std::vector<int64_t> reads;
};

inline Dataset Streamed(const Table& table) { return Dataset(std::make_shared<Stream>(table)); }

// Its columns are called a, b, c, d and e, and the last has the categories 0x to 5x.
inline Table Named(int64_t rows = 900, int classes = 0) {
  Table table = Generate(
      {.rows = rows,
       .kinds = {{.count = 2}, {.count = 2, .missing = 0.5}, {.values = 6, .categorical = true}},
       .classes = classes});
  for (char name = 'a'; Column & column : table.columns) column.name.assign(1, name++);
  table.columns.back().categories = {"0x", "1x", "2x", "3x", "4x", "5x"};
  return table;
}

// The same data, with the columns and the categories each in the opposite order.
inline Table Reversed(Table table) {
  std::ranges::reverse(table.columns);
  std::ranges::reverse(table.features);
  std::ranges::reverse(table.columns[0].categories);
  for (float& code : table.features[0]) code = 5 - code;
  return table;
}

// Every `step`th row from `begin` up to `end`.
inline std::vector<int64_t> Every(int64_t step, int64_t begin, int64_t end) {
  std::vector<int64_t> rows;
  for (int64_t row = begin; row < end; row += step) rows.push_back(row);
  return rows;
}

}  // namespace graft::test
