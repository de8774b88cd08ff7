#include "column_values.h"

#include "graft/page_view.h"

namespace graft::command {

std::vector<std::vector<float>> ColumnValues(const Dataset& data, std::span<const size_t> columns,
                                             bool absent_is_zero) {
  std::vector<std::vector<float>> values(columns.size(), std::vector<float>(data.Info().rows));
  for (int64_t index = 0; index < data.Info().pages; ++index) {
    Page raw = data.matrix()->ReadPage(index);
    if (absent_is_zero) raw.absent_is_zero = 1;
    const PageView page(raw);
    for (int64_t row = 0; row < page.rows(); ++row) {
      for (size_t i = 0; i < columns.size(); ++i) {
        values[i][raw.first_row + row] = page.At(row, static_cast<int64_t>(columns[i]));
      }
    }
  }
  return values;
}

}  // namespace graft::command
