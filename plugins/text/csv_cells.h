// Turns the cells of a CSV file into floats.
#pragma once

#include <span>

#include "csv_fields.h"
#include "csv_records.h"
#include "graft/context.h"
#include "text_file.h"

namespace graft::text {

// Settles whether each field holds strings, and fills its `values` and `words`.
void ReadCells(const Context& context, const TextFile& file, const CsvLayout& layout,
               std::span<Field> fields);

}  // namespace graft::text
