#include "cpu/sorted_columns.h"

#include <algorithm>

#include "graft/page_view.h"
#include "tree/binning/source.h"

namespace graft::cpu {

std::vector<std::vector<SortedCell>> SortColumns(Context context, DMatrix& data) {
  std::vector<std::vector<SortedCell>> columns(data.Info().columns.size());
  tree::ForEachPage(context, data, [&](const Page& page) {
    const PageView view(page);
    for (int64_t row = 0; row < page.rows; ++row) {
      const auto add = [&](int32_t column, float value) {
        if (IsMissing(value)) return;
        columns[column].push_back(
            {tree::Canonical(value), static_cast<uint32_t>(page.first_row + row)});
      };
      if (view.absent() == 0) {
        for (int32_t column = 0; column < std::ssize(columns); ++column)
          add(column, view.At(row, column));
      } else {
        const RowView cells = view.Row(row);
        for (int32_t entry = 0; entry < cells.size; ++entry)
          add(cells.column(entry), cells.value(entry));
      }
    }
  });
  context.ParallelFor(std::ssize(columns), [&](int64_t column, int) {
    std::ranges::stable_sort(columns[column], {}, &SortedCell::value);
  });
  return columns;
}

}  // namespace graft::cpu
