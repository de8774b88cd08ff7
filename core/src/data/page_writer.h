// Builds a page in host memory from other pages' rows.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graft/dmatrix.h"
#include "graft/page_view.h"

namespace graft {

// The new code of each old one, or kMissing. If empty, values stay as they are.
using CodeMap = std::vector<float>;

inline float Recode(float value, const CodeMap& codes) {
  if (codes.empty()) return value;
  return IsIndex(value, std::ssize(codes)) ? codes[static_cast<size_t>(value)] : kMissing;
}

class PageWriter {
 public:
  // For each source column, `destination` has its new place or -1, and `codes` its recoding. Both
  // are borrowed. If they are empty, cells stay as they are.
  explicit PageWriter(int64_t width, std::span<const int32_t> destination = {},
                      std::span<const CodeMap> codes = {})
      : width_(width), destination_(destination), codes_(codes) {}

  // Ends the last page's life.
  void Start(int64_t rows);
  // `page` is in host memory, and `rows` count as its first_row does.
  void Add(const Page& page, std::span<const int64_t> rows);
  // Puts the rows that were added, counted from 0, in this order.
  void Reorder(std::span<const int64_t> order);
  // Dense, unless a CSR page was added. A dense row's missing cells are stored either way.
  Page Finish(int64_t first_row);

 private:
  Page Written(int64_t first_row) const;
  void AddDense(const RowView& cells);
  void AddSparse(const RowView& cells);
  void TurnSparse();

  int64_t width_;
  std::span<const int32_t> destination_;
  std::span<const CodeMap> codes_;
  int64_t rows_ = 0;  // that the page will have
  int64_t dense_rows_ = 0;
  std::vector<float> values_;
  std::vector<int64_t> offsets_;  // empty while it is dense
  std::vector<int32_t> indices_;
};

}  // namespace graft
