// Finds a CSV file's decimal mark, from the layout's sample.
#pragma once

#include <vector>

#include "csv_fields.h"

namespace graft::text {

Notation ChooseNotation(const CsvLayout& layout, const std::vector<Field>& fields,
                        const CsvOptions& options);

}  // namespace graft::text
