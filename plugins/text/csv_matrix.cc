#include "csv_matrix.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "csv_cells.h"
#include "csv_fields.h"
#include "csv_records.h"
#include "text_file.h"

namespace graft::text {

CsvMatrix::CsvMatrix(const Context& context, const MatrixRequest& request) {
  const TextFile file(request.path);
  const CsvLayout layout = Survey(file);
  std::vector<Field> fields = ChooseFields(file, layout.header, request);
  const int64_t rows = layout.rows;

  storage_ = std::make_unique_for_overwrite<float[]>(rows * fields.size());
  int64_t placed = 0;
  // Gives the next `count` fields a row-major block of the storage.
  const auto place = [&](int64_t count) {
    if (count == 0) return View<float>(nullptr, rows, 0);
    const View<float> block(storage_.get() + rows * placed, rows, count);
    for (int64_t i = 0; i < count; ++i) {
      fields[placed++].values = {block.Column(i), rows, 1, count, 1, GRAFT_HOST};
    }
    return block;
  };
  const int64_t targets = std::ranges::count_if(fields, &Field::IsLabel);
  features_ = place(std::ranges::count_if(fields, &Field::IsFeature));
  if (targets > 0) info_.labels = place(targets);
  if (placed < std::ssize(fields)) info_.weights = place(1);

  ReadCells(context, file, layout, fields);

  info_.rows = rows;
  info_.entries = rows * features_.columns();
  for (Field& field : fields) {
    if (field.IsFeature()) {
      info_.columns.push_back({field.name, field.strings, std::move(field.words)});
    } else if (field.strings) {
      if (targets > 1) {
        file.Fail(file.text().data(), "column {} holds strings, but several labels must be numbers",
                  Quote(field.name));
      }
      info_.classes = std::move(field.words);
    }
  }
}

}  // namespace graft::text
