// A typed, borrowed, two-dimensional array. Its constexpr members also run on a GPU.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "graft/abi/base.h"
#include "graft/base.h"

namespace graft {

template <class T>
class View {
 public:
  constexpr View() = default;

  // Row-major.
  constexpr View(T* data, int64_t rows, int64_t columns = 1, int32_t device = GRAFT_HOST)
      : View(data, rows, columns, columns, 1, device) {}

  constexpr View(T* data, int64_t rows, int64_t columns, int64_t row_stride, int64_t column_stride,
                 int32_t device)
      : data_(data),
        rows_(rows),
        columns_(columns),
        row_stride_(row_stride),
        column_stride_(column_stride),
        device_(device) {}

  static constexpr View ColumnMajor(T* data, int64_t rows, int64_t columns,
                                    int32_t device = GRAFT_HOST) {
    return {data, rows, columns, 1, rows, device};
  }

  template <class Mutable>
    requires std::same_as<const Mutable, T>
  constexpr View(const View<Mutable>& other)
      : View(other.data(), other.rows(), other.columns(), other.row_stride(), other.column_stride(),
             other.device()) {}

  View(const GraftArray& array)
      : View(static_cast<T*>(array.data), array.shape[0], array.shape[1], array.strides[0],
             array.strides[1], array.device) {
    if (data_ != nullptr && array.type != TypeCode()) throw Error("an array has the wrong type");
  }

  operator GraftArray() const {
    return {const_cast<std::remove_const_t<T>*>(data_),
            {rows_, columns_},
            {row_stride_, column_stride_},
            TypeCode(),
            device_};
  }

  constexpr T& operator()(int64_t row, int64_t column = 0) const {
    return data_[row * row_stride_ + column * column_stride_];
  }

  constexpr View Rows(int64_t first, int64_t count) const {
    return {data_ + first * row_stride_, count, columns_, row_stride_, column_stride_, device_};
  }

  constexpr View Transposed() const {
    return {data_, columns_, rows_, column_stride_, row_stride_, device_};
  }

  // The first cell of a column. Loops vectorise over this where columns are contiguous.
  constexpr T* Column(int64_t column) const { return data_ + column * column_stride_; }

  constexpr T* data() const { return data_; }
  constexpr int64_t rows() const { return rows_; }
  constexpr int64_t columns() const { return columns_; }
  constexpr int64_t row_stride() const { return row_stride_; }
  constexpr int64_t column_stride() const { return column_stride_; }
  constexpr int32_t device() const { return device_; }
  constexpr bool empty() const { return rows_ == 0 || columns_ == 0; }

 private:
  static constexpr int32_t TypeCode() {
    if constexpr (std::same_as<const T, const float>) {
      return GRAFT_FLOAT32;
    } else if constexpr (std::same_as<const T, const int32_t>) {
      return GRAFT_INT32;
    } else {
      static_assert(std::same_as<const T, const int64_t>, "this type cannot cross the ABI");
      return GRAFT_INT64;
    }
  }

  T* data_ = nullptr;
  int64_t rows_ = 0;
  int64_t columns_ = 0;
  int64_t row_stride_ = 0;
  int64_t column_stride_ = 0;
  int32_t device_ = GRAFT_HOST;
};

}  // namespace graft
