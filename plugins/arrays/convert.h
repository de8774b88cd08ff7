// Turns foreign arrays into float32 or integers, on the device that holds them.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

#include "elements.h"
#include "graft/buffer.h"
#include "graft/sdk/reduce.h"

namespace graft::arrays {

// The columns of one array, or else of several that have one each.
struct Columns {
  Foreign one;
  const Foreign* several = nullptr;  // in the device's memory

  GRAFT_HD Foreign operator[](int64_t column) const {
    if (several != nullptr) return several[column];
    Foreign own = one;
    own.data = static_cast<const char*>(one.data) + column * one.strides[1];
    return own;
  }
};

// to(r, c) = from[first_column + c][first_row + r]. The columns of `to` must be contiguous.
inline void Convert(Context context, const Columns& from, int64_t first_row, int64_t first_column,
                    View<float> to) {
  if (to.empty()) return;
  // On the host, the choice of type is made once for a run of rows.
  const int64_t run = std::min<int64_t>(kBatchItems, to.rows());
  const int64_t runs = CeilDiv(to.rows(), run);
  const auto convert_run = [=] GRAFT_HD(int64_t item) {
    const int64_t column = item / runs;
    const int64_t row = item % runs * run;
    ReadFloats(from[first_column + column], first_row + row, Min(run, to.rows() - row),
               &to(row, column));
  };
  ForEach(context, runs * to.columns(), convert_run, run);
}

// Throws, naming `what`, unless each element is a whole number that a T holds.
template <class T>
Buffer<T> Integers(Context context, const Foreign& array, const std::string& what) {
  Buffer<T> integers(context, array.shape[0]);
  T* to = integers.data();
  const int64_t bad = FindFirst(context, array.shape[0], [=] GRAFT_HD(int64_t row) {
    int64_t number = 0;
    const bool whole = ReadInteger(array, row, number);
    to[row] = static_cast<T>(number);
    return !whole || to[row] != number;
  });
  if (bad != Least::kNone) {
    throw Error(what + " " + std::to_string(bad) + " is not a whole number of " +
                std::to_string(8 * sizeof(T)) + " bits (counting from 0)");
  }
  return integers;
}

// Many items may set one flag. They look first, so that the host's cores can share its cache line.
GRAFT_HD inline void Raise(int32_t& flag) {
#if GRAFT_GPU
  flag = 1;
#else
  const std::atomic_ref shared(flag);
  if (shared.load(std::memory_order_relaxed) == 0) shared.store(1, std::memory_order_relaxed);
#endif
}

// 1 for each of `count` indices that the column holds, and 0 for the others.
inline Buffer<int32_t> MarkIndices(Context context, const Foreign& array, int64_t count) {
  Buffer<int32_t> marks(context, std::vector<int32_t>(count));
  int32_t* flags = marks.data();
  const int64_t bad = FindFirst(context, array.shape[0], [=] GRAFT_HD(int64_t row) {
    float index = 0;
    ReadFloats(array, row, 1, &index);
    if (!IsIndex(index, count)) return index >= 0;
    Raise(flags[static_cast<int64_t>(index)]);
    return false;
  });
  if (bad != Least::kNone) {
    throw Error("row " + std::to_string(bad) + " is not an index into its dictionary of " +
                std::to_string(count) + " entries (rows count from 0)");
  }
  return marks;
}

// How many pages `cells` floats make, with a row or more in each. The host's stay in its cache.
inline int64_t CountPages(int64_t rows, int64_t cells, int64_t page_bytes) {
  constexpr int64_t kUsualBytes = GRAFT_GPU ? 256 << 20 : 16 << 20;
  const int64_t each = CeilDiv(page_bytes > 0 ? page_bytes : kUsualBytes, sizeof(float));
  return std::max<int64_t>(1, std::min(rows, CeilDiv(cells, each)));
}

// Where a page starts, if the rows are shared out evenly.
inline int64_t FirstRowOf(int64_t page, const MatrixInfo& info) {
  return page * (info.rows / info.pages) + std::min(page, info.rows % info.pages);
}

}  // namespace graft::arrays
