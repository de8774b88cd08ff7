// Where the table lies in a CSV file: below any title and header, and above any footer.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "csv_sample.h"
#include "graft/context.h"
#include "graft/dmatrix.h"
#include "options.h"
#include "text_file.h"

namespace graft::text {

struct CsvLayout {
  Dialect dialect;
  bool has_header = false;
  int64_t top = 0;                      // where the header, or else the first row, starts
  std::vector<std::string> names = {};  // with no header: "1", "2" and so on
  Extent body = {};
  std::vector<Record> sample = {};  // the first rows of the body, but for any of another width
};

// The uses help to find the header, since it holds their names.
CsvLayout FindLayout(Context context, const TextFile& file, const CsvOptions& options,
                     std::span<const ColumnUse> uses);

// A name such as "3" or "-1", as a number.
std::optional<int64_t> AsPosition(std::string_view name);

// Whether no record has anything in the column.
bool IsBlank(std::span<const Record> records, int64_t column);

}  // namespace graft::text
