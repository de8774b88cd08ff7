#include "csv_decimal.h"

#include <optional>
#include <string>

#include "numbers.h"

namespace graft::text {
namespace {

// Where semicolons part the cells, "1.234" beside "567" is likely a count in thousands, unless some
// number has a point that can only be a decimal mark.
void DoubtPoints(const CsvLayout& layout, const std::vector<Field>& fields) {
  std::optional<Fault> doubt;
  for (const Field& field : fields) {
    const Record* pointed = nullptr;
    bool whole = false;
    for (const Record& record : layout.sample) {
      const std::string& cell = record.cells[field.column];
      if (IsText(field.role) || !ParseNumber(cell)) continue;
      if (cell.find('.') == std::string::npos) {
        whole = true;
      } else if (!MayBeThousands(cell, '.')) {
        return;
      } else if (pointed == nullptr) {
        pointed = &record;
      }
    }
    if (doubt || pointed == nullptr || !whole) continue;
    doubt.emplace(pointed->extent.begin,
                  fmt::format("column {}: the point in {} may be a decimal mark, or part the "
                              "thousands (pass decimal=point, or write numbers plainly)",
                              Quote(field.name), Quote(pointed->cells[field.column])));
  }
  if (doubt) throw Fault(*doubt);
}

char ChooseDecimalMark(const CsvLayout& layout, const std::vector<Field>& fields) {
  int64_t points = 0;
  int64_t commas = 0;
  bool surely_decimal = false;
  std::optional<Fault> doubt;
  for (const Record& record : layout.sample) {
    for (const Field& field : fields) {
      const std::string& cell = record.cells[field.column];
      const bool by_point = ParseNumber(cell).has_value();
      if (IsText(field.role) || by_point == ParseNumber(cell, ',').has_value()) continue;
      ++(by_point ? points : commas);
      if (by_point) continue;
      surely_decimal |= !MayBeThousands(cell, ',');
      if (doubt) continue;
      doubt.emplace(record.extent.begin,
                    fmt::format("column {}: the comma in {} may be a decimal mark, or part the "
                                "thousands (pass decimal=comma, or write numbers plainly)",
                                Quote(field.name), Quote(cell)));
    }
  }
  if (commas == 0 && layout.dialect.separator == ';') DoubtPoints(layout, fields);
  if (commas <= points) return '.';
  if (!surely_decimal) throw Fault(*doubt);
  return ',';
}

}  // namespace

Notation ChooseNotation(const CsvLayout& layout, const std::vector<Field>& fields,
                        const CsvOptions& options) {
  const char given = options.decimal == "comma" ? ',' : '.';
  return Notation(options.missing,
                  options.decimal == "auto" ? ChooseDecimalMark(layout, fields) : given);
}

}  // namespace graft::text
