// A matrix with some rows left out or moved, its columns moved, or its categories renumbered.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "graft/context.h"
#include "graft/dmatrix.h"
#include "graft/page_view.h"

#include "data/page_writer.h"
#include "data/pass.h"
#include "data/staged_matrix.h"

namespace graft {

struct Rewriting {
  std::vector<Column> columns;       // of the result
  std::vector<int32_t> destination;  // for each source column: its place in the result, or -1
  std::vector<CodeMap> codes;        // for each source column
  std::vector<std::string> classes = {};
  CodeMap class_codes = {};
  // The source of each row of the result. By default, all in order.
  std::optional<std::vector<int64_t>> rows = {};
  int64_t most_repeats = 1;  // how often `rows` has any one
};

// A plan that changes nothing.
Rewriting Unchanged(const MatrixInfo& info);

// The result keeps its source alive, and the context must outlive it. Its features are written
// when they are read, to host memory: a page on a device is copied from there, and stays there.
//
//   no cell or row changes   the source's own pages
//   a source in memory       one page, which is kept
//   streamed, rows rising    a page for each of the source's, which may be left with no rows
//   streamed, rows moved     about as many pages, each of which may take a pass over the source
//
// Of sparse data, its count of entries may be only an upper bound.
std::shared_ptr<DMatrix> Rewrite(std::shared_ptr<DMatrix> source, Rewriting plan, Context context);

// Calls visit(row, column, value) for each stored cell, in order.
template <class Visit>
void ForEachCell(DMatrix& matrix, Context context, const Visit& visit) {
  ForEachPage(matrix, context, [&](const Page& page) {
    const HostPage host(page, context);
    const PageView view(host.page());
    for (int64_t row = 0; row < view.rows(); ++row) {
      const RowView cells = view.Row(row);
      for (int32_t entry = 0; entry < cells.size; ++entry) {
        visit(page.first_row + row, cells.column(entry), cells.value(entry));
      }
    }
  });
}

}  // namespace graft
