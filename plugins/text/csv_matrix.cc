#include "csv_matrix.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <utility>
#include <vector>

#include "csv_cells.h"
#include "csv_fields.h"
#include "csv_records.h"
#include "text_file.h"

namespace graft::text {
namespace {

// A missing bound leaves its side open. Bounds are times, so the least is zero.
void CloseBounds(const TextFile& file, const CsvLayout& layout, const Field& lower,
                 const Field& upper) {
  for (int64_t row = 0; row < layout.rows; ++row) {
    float& least = lower.values(row);
    float& most = upper.values(row);
    if (std::isnan(least) && std::isnan(most)) {
      file.Fail(FindRow(file, layout, row),
                "columns {} and {}: both bounds are missing (fill one in, or remove the row)",
                Quote(lower.name), Quote(upper.name));
    }
    if (std::isnan(least)) least = 0;
    if (std::isnan(most)) most = std::numeric_limits<float>::infinity();
    if (least > most) {
      file.Fail(FindRow(file, layout, row),
                "columns {} and {}: the lower bound {} is above the upper bound {} (fix them; a "
                "bound that is not known is an empty cell)",
                Quote(lower.name), Quote(upper.name), least, most);
    }
  }
}

// In the order of their first rows, so that how ids are spelled makes no difference.
std::vector<int64_t> NumberQueries(View<const float> words) {
  std::vector<int64_t> of_word(words.rows(), -1);
  std::vector<int64_t> queries(words.rows());
  int64_t count = 0;
  for (int64_t row = 0; row < words.rows(); ++row) {
    int64_t& number = of_word[static_cast<size_t>(words(row))];
    if (number < 0) number = count++;
    queries[row] = number;
  }
  return queries;
}

}  // namespace

CsvMatrix::CsvMatrix(const Context& context, const Options& /*options*/,
                     const MatrixRequest& request) {
  const TextFile file(request.path);
  const CsvLayout layout = Survey(file);
  std::vector<Field> fields = ChooseFields(file, layout.header, request);
  const int64_t rows = layout.rows;

  storage_ = std::make_unique_for_overwrite<float[]>(rows * fields.size());
  float* unplaced = storage_.get();
  // Gives the fields that have these roles a row-major block of the storage.
  const auto place = [&](std::initializer_list<Role> roles) {
    std::vector<Field*> chosen;
    for (Field& field : fields) {
      if (std::ranges::count(roles, field.role) > 0) chosen.push_back(&field);
    }
    if (chosen.empty()) return View<float>();
    const View<float> block(unplaced, rows, std::ssize(chosen));
    for (int64_t i = 0; i < block.columns(); ++i) {
      chosen[i]->values = {block.Column(i), rows, 1, block.columns(), 1, GRAFT_HOST};
    }
    unplaced += rows * block.columns();
    return block;
  };
  const View<float> features = place({Role::kFeature, Role::kNumber, Role::kCategory});
  features_ = View<float>(features.data(), rows, features.columns());
  info_.labels = place({Role::kLabel, Role::kClass});
  info_.weights = place({Role::kWeight});
  info_.base_margins = place({Role::kBaseMargin});
  const View<float> lower = place({Role::kLowerBound});
  place({Role::kUpperBound});  // straight after the lower
  const View<float> ids = place({Role::kQuery});

  ReadCells(context, file, layout, fields);

  if (!lower.empty()) {
    CloseBounds(file, layout, *std::ranges::find(fields, Role::kLowerBound, &Field::role),
                *std::ranges::find(fields, Role::kUpperBound, &Field::role));
    info_.label_bounds = View<const float>::ColumnMajor(lower.data(), rows, 2);
  }
  if (!ids.empty()) {
    queries_ = NumberQueries(ids);
    info_.queries = View<const int64_t>(queries_.data(), rows);
  }
  info_.rows = rows;
  info_.entries = rows * features_.columns();
  for (Field& field : fields) {
    if (field.IsFeature()) {
      info_.columns.push_back({field.name, field.strings, std::move(field.words)});
    } else if (field.IsLabel() && field.strings) {
      if (info_.labels.columns() > 1) {
        file.Fail(file.text().data(), "column {} holds strings, but several labels must be numbers",
                  Quote(field.name));
      }
      info_.classes = std::move(field.words);
    }
  }
}

}  // namespace graft::text
