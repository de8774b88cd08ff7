// Reads dense and CSR pages alike. Its constexpr members also run on a GPU.
#pragma once

#include <cstdint>
#include <limits>

#include "graft/detail/indices.h"
#include "graft/dmatrix.h"
#include "graft/view.h"

namespace graft {

inline constexpr float kMissing = std::numeric_limits<float>::quiet_NaN();

constexpr bool IsMissing(float value) { return value != value; }

// The stored cells of one row, by rising column.
struct RowView {
  const float* values;
  const int32_t* indices;  // null if every column is stored
  int64_t stride;
  int32_t size;

  constexpr int32_t column(int32_t entry) const { return indices ? indices[entry] : entry; }
  constexpr float value(int32_t entry) const { return values[entry * stride]; }

  // The first entry whose column is at least this one.
  constexpr int32_t Seek(int32_t wanted) const {
    if (indices == nullptr) return wanted < size ? wanted : size;
    return PartitionPoint(0, size, [&](int32_t entry) { return indices[entry] < wanted; });
  }
};

// Rows are numbered from the start of the page.
class PageView {
 public:
  explicit PageView(const Page& page)
      : values_(page.values),
        offsets_(page.layout == GRAFT_CSR ? View<const int64_t>(page.offsets).data() : nullptr),
        indices_(View<const int32_t>(page.indices).data()),
        rows_(page.rows),
        absent_(page.absent_is_zero != 0 ? 0 : kMissing) {}

  constexpr int64_t rows() const { return rows_; }
  constexpr bool dense() const { return offsets_ == nullptr; }
  // The value of a cell that is not stored.
  constexpr float absent() const { return absent_; }

  constexpr RowView Row(int64_t row) const {
    if (dense()) {
      return {values_.Rows(row, 1).data(), nullptr, values_.column_stride(),
              static_cast<int32_t>(values_.columns())};
    }
    const int64_t begin = offsets_[row];
    return {values_.data() + begin, indices_ + begin, 1,
            static_cast<int32_t>(offsets_[row + 1] - begin)};
  }

  constexpr float At(int64_t row, int32_t column) const {
    if (dense()) return values_(row, column);
    const RowView cells = Row(row);
    const int32_t entry = cells.Seek(column);
    return entry < cells.size && cells.column(entry) == column ? cells.value(entry) : absent_;
  }

 private:
  View<const float> values_;
  const int64_t* offsets_;
  const int32_t* indices_;
  int64_t rows_;
  float absent_;
};

}  // namespace graft
