// The first records of a CSV file, from which its layout is worked out. They do not depend on the
// number of threads or the size of a page.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "csv_records.h"
#include "options.h"
#include "text_file.h"

namespace graft::text {

struct Record {
  Extent extent;
  std::vector<std::string> cells = {};
  bool starts_quoted = false;

  int64_t width() const { return std::ssize(cells); }
};

struct Sample {
  Dialect dialect;
  std::vector<Record> records = {};
  std::optional<Fault> fault = {};  // what cut the records short, if anything
  int64_t begin = 0;                // of the lines, which may start with some that hold no record
};

// Settles the separator. Gives at least one record, from below `skip_rows` and a "sep=" line.
Sample TakeSample(const TextFile& file, const CsvOptions& options);

// The commonest width above 1, and of those the widest; or else 1.
int64_t UsualWidth(std::span<const Record> records);

// Whether records that were split at commas would each make one number or word.
bool IsOneColumnOfDecimals(std::span<const Record> records);

// As the parameter spells it.
std::string NameOfSeparator(char separator);

}  // namespace graft::text
