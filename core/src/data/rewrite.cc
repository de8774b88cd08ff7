#include "data/rewrite.h"

#include <numeric>
#include <utility>

#include "data/csr.h"

namespace graft {
namespace {

float Recode(float value, const CodeMap& codes) {
  if (codes.empty()) return value;
  return IsIndex(value, std::ssize(codes)) ? codes[static_cast<size_t>(value)] : kMissing;
}

bool IsDense(DMatrix& matrix) {
  for (int64_t index = 0; index < matrix.Info().pages; ++index) {
    if (matrix.ReadPage(index).layout != GRAFT_DENSE) return false;
  }
  return true;
}

int64_t CountRows(const MatrixInfo& info, const Rewriting& plan) {
  return plan.rows ? std::ssize(*plan.rows) : info.rows;
}

int64_t SourceRow(const Rewriting& plan, int64_t row) {
  return plan.rows ? (*plan.rows)[row] : row;
}

}  // namespace

Rewriting Unchanged(const MatrixInfo& info) {
  Rewriting plan{.columns = info.columns,
                 .destination = std::vector<int32_t>(info.columns.size()),
                 .codes = std::vector<CodeMap>(info.columns.size()),
                 .classes = info.classes};
  std::iota(plan.destination.begin(), plan.destination.end(), 0);
  return plan;
}

RowInfo RewriteRowInfo(const MatrixInfo& info, const Rewriting& plan, MatrixStorage& storage) {
  const int64_t rows = CountRows(info, plan);
  const auto copy = [&]<class T>(View<const T> field, std::vector<T>& to) -> View<const T> {
    if (field.empty()) return {};
    to.reserve(rows * field.columns());
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t k = 0; k < field.columns(); ++k) to.push_back(field(SourceRow(plan, row), k));
    }
    return {to.data(), rows, field.columns()};
  };
  RowInfo result{copy(info.labels, storage.labels),
                 plan.classes,
                 copy(info.weights, storage.weights),
                 copy(info.base_margins, storage.base_margins),
                 copy(info.label_bounds, storage.label_bounds),
                 copy(info.queries, storage.queries)};
  for (float& label : storage.labels) label = Recode(label, plan.class_codes);
  return result;
}

std::shared_ptr<DMatrix> Rewrite(DMatrix& source, Rewriting plan, Context context) {
  const MatrixInfo& info = source.Info();
  const int64_t rows = CountRows(info, plan);
  std::vector<int64_t> place(info.rows, -1);
  for (int64_t row = 0; row < rows; ++row) place[SourceRow(plan, row)] = row;
  const auto for_each_kept_cell = [&](const auto& store) {
    ForEachCell(source, context, [&](int64_t row, int32_t column, float value) {
      if (place[row] < 0 || plan.destination[column] < 0) return;
      store(place[row], plan.destination[column], Recode(value, plan.codes[column]));
    });
  };

  MatrixStorage storage;
  Page page;
  if (IsDense(source)) {
    storage.values.resize(rows * plan.columns.size());
    const View<float> copy(storage.values.data(), rows, std::ssize(plan.columns));
    for_each_kept_cell(
        [&](int64_t row, int32_t column, float value) { copy(row, column) = value; });
    page = DensePage(copy);
  } else {
    storage.offsets.resize(rows + 1);
    for_each_kept_cell([&](int64_t row, int32_t, float) { ++storage.offsets[row + 1]; });
    std::partial_sum(storage.offsets.begin(), storage.offsets.end(), storage.offsets.begin());
    storage.indices.resize(storage.offsets.back());
    storage.values.resize(storage.offsets.back());
    std::vector<int64_t> next = storage.offsets;
    for_each_kept_cell([&](int64_t row, int32_t column, float value) {
      storage.indices[next[row]] = column;
      storage.values[next[row]++] = value;
    });
    SortRows(storage.offsets, storage.indices, storage.values);
    page = CsrPage(storage.offsets, storage.indices, storage.values);
  }
  RowInfo row_info = RewriteRowInfo(info, plan, storage);
  return std::make_shared<MemoryMatrix>(page, std::move(row_info), std::move(plan.columns),
                                        std::move(storage));
}

}  // namespace graft
