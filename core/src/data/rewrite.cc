#include "data/rewrite.h"

#include <numeric>
#include <utility>

#include "data/csr.h"
#include "data/memory_matrix.h"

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

// Where each row goes in the copy, or -1.
struct RowMap {
  RowMap(const MatrixInfo& info, bool drop_weightless) : destination(info.rows) {
    for (int64_t row = 0; row < info.rows; ++row) {
      destination[row] = drop_weightless && info.weights(row) == 0 ? -1 : kept++;
    }
  }

  View<const float> Copy(View<const float> field, std::vector<float>& storage,
                         const CodeMap& codes = {}) const {
    if (field.empty()) return {};
    storage.resize(kept * field.columns());
    const View<float> copy(storage.data(), kept, field.columns());
    for (int64_t row = 0; row < field.rows(); ++row) {
      if (destination[row] < 0) continue;
      for (int64_t column = 0; column < field.columns(); ++column) {
        copy(destination[row], column) = Recode(field(row, column), codes);
      }
    }
    return copy;
  }

  std::vector<int64_t> destination;
  int64_t kept = 0;
};

}  // namespace

std::shared_ptr<DMatrix> Rewrite(DMatrix& source, Rewriting plan, Context context) {
  const MatrixInfo& info = source.Info();
  const RowMap rows(info, plan.drop_weightless);
  const auto for_each_kept_cell = [&](const auto& store) {
    ForEachCell(source, context, [&](int64_t row, int32_t column, float value) {
      if (rows.destination[row] < 0 || plan.destination[column] < 0) return;
      store(rows.destination[row], plan.destination[column], Recode(value, plan.codes[column]));
    });
  };

  MatrixStorage storage;
  Page page;
  if (IsDense(source)) {
    storage.values.resize(rows.kept * plan.columns.size());
    const View<float> copy(storage.values.data(), rows.kept, std::ssize(plan.columns));
    for_each_kept_cell(
        [&](int64_t row, int32_t column, float value) { copy(row, column) = value; });
    page = DensePage(copy);
  } else {
    storage.offsets.resize(rows.kept + 1);
    for_each_kept_cell([&](int64_t row, int32_t column, float value) {
      ++storage.offsets[row + 1];
      storage.indices.push_back(column);
      storage.values.push_back(value);
    });
    std::partial_sum(storage.offsets.begin(), storage.offsets.end(), storage.offsets.begin());
    SortRows(storage.offsets, storage.indices, storage.values);
    page = CsrPage(storage.offsets, storage.indices, storage.values);
  }
  RowInfo row_info{rows.Copy(info.labels, storage.labels, plan.class_codes),
                   std::move(plan.classes), rows.Copy(info.weights, storage.weights),
                   rows.Copy(info.base_margins, storage.base_margins)};
  return std::make_shared<MemoryMatrix>(page, std::move(row_info), std::move(plan.columns),
                                        std::move(storage));
}

}  // namespace graft
