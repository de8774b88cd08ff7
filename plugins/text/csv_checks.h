// Tells mistakes from categories.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "csv_fields.h"
#include "csv_records.h"
#include "notation.h"

namespace graft::text {

// For a cell that is missing where one is required, or is not the number that it must be.
[[noreturn]] void RejectCell(const Notation& notation, const Field& field, const Cell& cell);

// The first word of a field that holds numbers otherwise, in its first `rows` rows.
std::optional<Cell> FindStray(const Notation& notation, const Field& field, int64_t rows);

// As it does not where files were joined. In a field of numbers, FindStray tells.
void CheckHeaderComesOnce(std::span<const Field> fields);

bool HasTooManyWords(const Field& field);
// Throws unless its words can be kept in a model. `top` is where the table starts.
void CheckWords(const Field& field, int64_t top);

// Dates, identifiers, measures and mixtures make legal categories, but seldom intended ones. Says
// which a field seems to hold, and the way out; or nothing.
std::optional<std::string> DoubtCategories(const Field& field);

}  // namespace graft::text
