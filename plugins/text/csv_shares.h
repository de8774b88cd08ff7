// A CSV file that several ranks read, each for its own rows or columns.
#pragma once

#include <vector>

#include "csv_fields.h"
#include "csv_records.h"
#include "shares.h"

namespace graft::text {

// It keeps `dialect`.
Walk WalkOfCsv(const Dialect& dialect, const std::vector<Field>& fields);

// Leaves out the features that other ranks take.
void KeepOwnFeatures(Context context, std::vector<Field>& fields);

// Gives each field the tally and the words of every rank's rows, so that all judge it alike. Its
// own words keep their codes. Query ids stay with their rank.
void AddOtherRanks(Context context, std::vector<Field>& fields);

}  // namespace graft::text
