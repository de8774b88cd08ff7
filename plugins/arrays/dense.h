// The pages of one array, or of columns of any types.
#pragma once

#include <cstdlib>
#include <span>
#include <utility>
#include <vector>

#include "convert.h"

namespace graft::arrays {

class DensePages {
 public:
  DensePages(Context context, std::span<const Foreign> arrays, bool copy, int64_t page_bytes)
      : context_(context), several_(context), values_(context) {
    TakeColumns({arrays.begin(), arrays.end()});
    const Foreign& one = columns_.one;
    info_.rows = one.shape[0];
    info_.columns.resize(arrays.size() > 1 ? arrays.size() : one.shape[1]);
    info_.entries = info_.rows * width();
    in_place_ = !copy && arrays.size() == 1 && one.element == GRAFT_ELEMENT_FLOAT32 &&
                IsPlain<float>(one) && one.strides[1] % kFloatBytes == 0;
    if (!copy && !in_place_) info_.pages = CountPages(info_.rows, info_.entries, page_bytes);
  }

  const MatrixInfo& info() const { return info_; }

  // Queues the work.
  Page Make(int64_t index) {
    const Foreign& one = columns_.one;
    if (in_place_) {
      return DensePage({static_cast<const float*>(one.data), info_.rows, width(),
                        one.strides[0] / kFloatBytes, one.strides[1] / kFloatBytes,
                        context_.device()});
    }
    const int64_t first = FirstRowOf(index, info_);
    const int64_t rows = FirstRowOf(index + 1, info_) - first;
    if (!IsRowMajor()) return DensePage(ByColumn(first, rows), first);

    Foreign transposed = one;
    std::swap(transposed.strides[0], transposed.strides[1]);
    values_.Resize(rows * width());
    const View<float> values(values_.data(), rows, width(), context_.device());
    Convert(context_, {transposed}, 0, first, values.Transposed());
    return DensePage(values, first);
  }

  View<float> ByColumn(int64_t first_row, int64_t rows) {
    values_.Resize(rows * width());
    const auto values = View<float>::ColumnMajor(values_.data(), rows, width(), context_.device());
    Convert(context_, columns_, first_row, 0, values);
    return values;
  }

 private:
  static constexpr int64_t kFloatBytes = sizeof(float);

  void TakeColumns(std::vector<Foreign> arrays) {
    for (Foreign& array : arrays) {
      if (array.codes == nullptr) continue;
      array.codes = codes_.emplace_back(context_, std::span(array.codes, array.code_count)).data();
    }
    if (arrays.size() > 1) several_.Upload(arrays);
    columns_ = {arrays[0], several_.data()};
  }

  int64_t width() const { return std::ssize(info_.columns); }

  // A page keeps the array's order, so that both are walked in sequence, unless its rows are too
  // short to be worth a run each.
  bool IsRowMajor() const {
    constexpr int64_t kShortestRun = 8;
    const Foreign& one = columns_.one;
    return one.shape[1] >= kShortestRun && std::abs(one.strides[1]) < std::abs(one.strides[0]);
  }

  Context context_;
  Buffer<Foreign> several_;
  std::vector<Buffer<float>> codes_;
  Columns columns_{};
  MatrixInfo info_;
  bool in_place_;
  Buffer<float> values_;
};

}  // namespace graft::arrays
