// Datasets from arrays.
#include <algorithm>
#include <array>
#include <limits>

#include "arrays/conversion.h"
#include "arrays/described_matrix.h"
#include "arrays/foreign.h"
#include "data/columns.h"
#include "graft/detail/fail.h"
#include "graft/internal/array_access.h"

namespace graft {
namespace {

Dataset Make(std::unique_ptr<DMatrix> pages, std::vector<Column> columns,
             const Conversion& conversion, const ArrayOptions& options) {
  CheckColumns(columns);
  const auto matrix = std::make_shared<DescribedMatrix>(std::move(pages));
  matrix->source_device = conversion.device();
  matrix->info.columns = std::move(columns);
  for (const Array& array : conversion.arrays()) {
    if (array.owner && !options.copy) matrix->lenders.push_back(array.owner);
  }
  return Dataset(matrix);
}

Dataset MakeSparse(int32_t task, const std::array<Array, 3>& arrays, int64_t extent,
                   const ArrayOptions& options, const Host& host) {
  const auto& [offsets, indices, values] = arrays;
  const std::string_view format = task == GRAFT_ARRAYS_CSR ? "CSR" : "CSC";
  for (const Array& array : arrays) {
    if (array.columns != 1 || array.words) Fail("each {} array must be a list of numbers", format);
  }
  if (offsets.rows == 0) Fail("{} offsets must start with 0, but there are none", format);
  if (indices.rows != values.rows) {
    Fail("{} data has {} indices for {} values", format, indices.rows, values.rows);
  }
  if (extent < 0 || extent > std::numeric_limits<int32_t>::max()) {
    Fail("{} data cannot have {} {}", format, extent, format == "CSR" ? "columns" : "rows");
  }
  std::vector<Column> columns =
      ColumnsOrUnnamed(options.columns, task == GRAFT_ARRAYS_CSR ? extent : offsets.rows - 1);
  const Conversion conversion(arrays, host);
  return Make(conversion.Matrix(task, extent, options), std::move(columns), conversion, options);
}

}  // namespace

Dataset FromDense(const Array& values, const ArrayOptions& options, const Host& host) {
  return FromColumns({&values, 1}, options, host);
}

Dataset FromColumns(std::span<const Array> columns, const ArrayOptions& options, const Host& host) {
  CheckSideBySide(columns);
  Conversion conversion(columns, host);
  std::vector<Column> described =
      ColumnsOrUnnamed(options.columns, columns[0].columns * std::ssize(columns));
  for (size_t at = 0; columns[0].columns == 1 && at < columns.size(); ++at) {
    Column& column = described[at];
    if (column.name.empty()) column.name = columns[at].name;
    if (columns[at].words) column.categorical = true;
    About(ColumnCalled(column.name, at), [&] { conversion.UseNames(at, column.categories); });
  }
  return Make(conversion.Matrix(GRAFT_ARRAYS_DENSE, 0, options), std::move(described), conversion,
              options);
}

std::vector<float> FloatsOf(const Array& array, const Host& host) {
  if (array.words) Fail("expected numbers, not strings");
  return Conversion({&array, 1}, host).Floats();
}

Dataset FromCsr(const Array& offsets, const Array& indices, const Array& values, int64_t columns,
                const ArrayOptions& options, const Host& host) {
  return MakeSparse(GRAFT_ARRAYS_CSR, {offsets, indices, values}, columns, options, host);
}

Dataset FromCsc(const Array& offsets, const Array& indices, const Array& values, int64_t rows,
                const ArrayOptions& options, const Host& host) {
  return MakeSparse(GRAFT_ARRAYS_CSC, {offsets, indices, values}, rows, options, host);
}

}  // namespace graft
