#include "data/page_writer.h"

#include <utility>

#include "data/csr.h"

namespace graft {

void PageWriter::Start(int64_t rows) {
  rows_ = rows;
  dense_rows_ = 0;
  values_.clear();
  offsets_.clear();
  indices_.clear();
}

void PageWriter::Add(const Page& page, std::span<const int64_t> rows) {
  const PageView view(page);
  if (offsets_.empty() && page.layout == GRAFT_CSR) TurnSparse();
  if (offsets_.empty()) values_.reserve(rows_ * width_);
  for (const int64_t row : rows) {
    const RowView cells = view.Row(row - page.first_row);
    offsets_.empty() ? AddDense(cells) : AddSparse(cells);
  }
}

void PageWriter::Reorder(std::span<const int64_t> order) {
  PageWriter reordered(width_);
  reordered.Start(rows_);
  reordered.Add(Written(0), order);
  values_ = std::move(reordered.values_);
  offsets_ = std::move(reordered.offsets_);
  indices_ = std::move(reordered.indices_);
}

Page PageWriter::Finish(int64_t first_row) {
  if (!offsets_.empty() && !destination_.empty()) SortRows(offsets_, indices_, values_);
  return Written(first_row);
}

Page PageWriter::Written(int64_t first_row) const {
  return offsets_.empty() ? DensePage({values_.data(), rows_, width_}, first_row)
                          : CsrPage(offsets_, indices_, values_, first_row);
}

void PageWriter::AddDense(const RowView& cells) {
  values_.resize(++dense_rows_ * width_, kMissing);
  const std::span<float> row = std::span(values_).last(width_);
  if (destination_.empty()) {
    for (int32_t column = 0; column < cells.size; ++column) row[column] = cells.value(column);
    return;
  }
  for (int32_t column = 0; column < cells.size; ++column) {
    const int32_t place = destination_[column];
    if (place >= 0) row[place] = Recode(cells.value(column), codes_[column]);
  }
}

void PageWriter::AddSparse(const RowView& cells) {
  for (int32_t entry = 0; entry < cells.size; ++entry) {
    const int32_t column = cells.column(entry);
    const int32_t place = destination_.empty() ? column : destination_[column];
    if (place < 0) continue;
    indices_.push_back(place);
    values_.push_back(codes_.empty() ? cells.value(entry)
                                     : Recode(cells.value(entry), codes_[column]));
  }
  offsets_.push_back(std::ssize(values_));
}

void PageWriter::TurnSparse() {
  for (int64_t row = 0; row <= dense_rows_; ++row) offsets_.push_back(row * width_);
  for (int64_t cell = 0; cell < std::ssize(values_); ++cell) {
    indices_.push_back(static_cast<int32_t>(cell % width_));
  }
}

}  // namespace graft
