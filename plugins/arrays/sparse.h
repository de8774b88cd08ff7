// The pages of CSR or CSC arrays. Sorted CSR lends its indices and values where their types allow.
#pragma once

#include <span>
#include <string>

#include "convert.h"
#include "pattern.h"

namespace graft::arrays {

// to[k] = offsets[k] - offsets[0]
inline void Rebase(Context context, const int64_t* offsets, const Buffer<int64_t>& rebased) {
  int64_t* to = rebased.data();
  ForEach(context, rebased.size(), [=] GRAFT_HD(int64_t k) { to[k] = offsets[k] - offsets[0]; });
}

class SparsePages {
 public:
  SparsePages(Context context, const GraftArraysInput& input, int64_t page_bytes)
      : context_(context),
        given_(input.arrays[2]),
        own_{Buffer<int64_t>(context), Buffer<int32_t>(context), Buffer<float>(context)},
        page_offsets_(context) {
    const bool by_row = input.task == GRAFT_ARRAYS_CSR;
    const bool copy = input.copy != 0;
    TakePattern(input, by_row ? Terms{"CSR", "row", "columns"} : Terms{"CSC", "column", "rows"});
    if (!by_row || FirstOutOfOrder(context, pattern_) != Least::kNone) {
      SortIntoRows(by_row);
    } else if (!copy && CanLend<float>(given_, GRAFT_ELEMENT_FLOAT32)) {
      values_ = static_cast<const float*>(given_.data);
    } else if (!copy) {
      info_.pages = CountPages(pattern_.lines, pattern_.entries, page_bytes);
    }
    info_.rows = pattern_.lines;
    info_.entries = pattern_.entries;
    info_.columns.resize(pattern_.extent);
  }

  const MatrixInfo& info() const { return info_; }

  // Queues the work.
  Page Make(int64_t index) {
    const int64_t first = FirstRowOf(index, info_);
    const int64_t rows = FirstRowOf(index + 1, info_) - first;
    const int64_t* offsets = pattern_.offsets + first;
    const int64_t begin = Fetch(context_, offsets);
    const int64_t count = Fetch(context_, offsets + rows) - begin;
    if (begin > 0) {
      page_offsets_.Resize(rows + 1);
      Rebase(context_, offsets, page_offsets_);
      offsets = page_offsets_.data();
    }
    Page page = CsrPage(
        {offsets, static_cast<size_t>(rows + 1)},
        {pattern_.indices + begin, static_cast<size_t>(count)},
        {values_ != nullptr ? values_ : ConvertValues(begin, count), static_cast<size_t>(count)},
        first);
    page.values.device = page.offsets.device = page.indices.device = context_.device();
    return page;
  }

 private:
  template <class T>
  static bool CanLend(const Foreign& array, int32_t element) {
    return array.element == element && IsPlain<T>(array) && array.strides[0] == sizeof(T);
  }

  void TakePattern(const GraftArraysInput& input, const Terms& terms) {
    const Foreign& indices = input.arrays[1];
    const bool lends = input.copy == 0 && CanLend<int32_t>(indices, GRAFT_ELEMENT_INT32);
    own_.offsets = Integers<int64_t>(context_, input.arrays[0], terms.format + " offset");
    if (!lends) own_.indices = Integers<int32_t>(context_, indices, terms.format + " index");
    pattern_ = {own_.offsets.data(),
                lends ? static_cast<const int32_t*>(indices.data) : own_.indices.data(),
                own_.offsets.size() - 1, input.extent, indices.shape[0]};
    CheckPattern(context_, pattern_, terms);
  }

  const float* ConvertValues(int64_t begin, int64_t count) {
    own_.values.Resize(count);
    Convert(context_, {given_}, begin, 0, {own_.values.data(), count});
    return own_.values.data();
  }

  void SortIntoRows(bool by_row) {
    own_ = Transpose(context_, pattern_, ConvertValues(0, pattern_.entries));
    if (by_row) own_ = Transpose(context_, pattern_, own_.values.data());
    values_ = own_.values.data();
    const int64_t repeat = FirstOutOfOrder(context_, pattern_);
    if (repeat == Least::kNone) return;
    throw Error("row " + std::to_string(FetchLineOf(context_, pattern_, repeat)) + " has column " +
                std::to_string(Fetch(context_, pattern_.indices + repeat)) +
                " twice (add such entries up, as SciPy's sum_duplicates does)");
  }

  Context context_;
  Foreign given_;  // the values
  Compressed own_;
  Pattern pattern_{};
  const float* values_ = nullptr;  // all of them; or null, and each page converts its own
  Buffer<int64_t> page_offsets_;
  MatrixInfo info_;
};

}  // namespace graft::arrays
