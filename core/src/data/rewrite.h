// Copies a matrix with some rows left out or moved, its columns moved, or its categories
// renumbered.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "graft/context.h"
#include "graft/dmatrix.h"
#include "graft/page_view.h"

#include "data/memory_matrix.h"
#include "data/staged_matrix.h"

namespace graft {

// The new code of each old one, or kMissing. If empty, values stay as they are.
using CodeMap = std::vector<float>;

struct Rewriting {
  std::vector<Column> columns;       // of the copy
  std::vector<int32_t> destination;  // for each source column: its place in the copy, or -1
  std::vector<CodeMap> codes;        // for each source column
  std::vector<std::string> classes = {};
  CodeMap class_codes = {};
  // The source of each row of the copy, with none twice. By default, all in order.
  std::optional<std::span<const int64_t>> rows = {};
};

// A plan that changes nothing.
Rewriting Unchanged(const MatrixInfo& info);

// All but the features, in `storage`.
RowInfo RewriteRowInfo(const MatrixInfo& info, const Rewriting& plan, MatrixStorage& storage);

// The copy is in host memory, and sparse unless all the source is dense.
std::shared_ptr<DMatrix> Rewrite(DMatrix& source, Rewriting plan, Context context);

// Calls visit(row, column, value) for each stored cell, in order.
template <class Visit>
void ForEachCell(DMatrix& matrix, Context context, const Visit& visit) {
  for (int64_t index = 0; index < matrix.Info().pages; ++index) {
    const HostPage host(matrix.ReadPage(index), context);
    const PageView page(host.page());
    for (int64_t row = 0; row < page.rows(); ++row) {
      const RowView cells = page.Row(row);
      for (int32_t entry = 0; entry < cells.size; ++entry) {
        visit(host.page().first_row + row, cells.column(entry), cells.value(entry));
      }
    }
  }
}

}  // namespace graft
