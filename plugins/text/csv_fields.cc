#include "csv_fields.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>

#include "csv_uses.h"

namespace graft::text {
namespace {

// For each column, the first use that means it, or null.
std::vector<const ColumnUse*> UsesByColumn(const CsvLayout& layout, const MatrixRequest& request) {
  std::vector<const ColumnUse*> uses(layout.dialect.width);
  const std::vector<int64_t> columns = LocateUses(layout, request);
  for (size_t i = 0; i < columns.size(); ++i) {
    if (columns[i] == kNoColumn) continue;
    const ColumnUse*& use = uses[columns[i]];
    if (use == nullptr) use = &request.uses[i];
    if (use->role == request.uses[i].role) continue;
    Fail(layout.top, "column {} is given two different uses (choose one)",
         Quote(layout.names[columns[i]]));
  }
  return uses;
}

void CheckCounts(const CsvLayout& layout, const std::vector<Field>& fields) {
  const auto count = [&](Role role) { return std::ranges::count(fields, role, &Field::role); };
  for (const Role role : {Role::kWeight, Role::kQuery, Role::kLowerBound, Role::kUpperBound}) {
    if (count(role) <= 1) continue;
    Fail(layout.top, "several columns are given as the {}s (choose one)", Noun(role));
  }
  if (count(Role::kLowerBound) != count(Role::kUpperBound)) {
    Fail(layout.top, "column {} is given as one bound of the labels (give both)",
         Quote(std::ranges::find_if(fields, IsBound, &Field::role)->name));
  }
}

}  // namespace

void Tally::Add(const Tally& later) {
  if (words == 0) {
    first_word_offset = later.first_word_offset;
    first_word = later.first_word;
  }
  missing += later.missing;
  words += later.words;
}

Block Field::block() const {
  if (IsFeature(role)) return kFeatures;
  if (IsLabel(role)) return kLabels;
  if (IsBound(role)) return kBounds;
  if (role == Role::kWeight) return kWeights;
  return role == Role::kQuery ? kQueries : kMargins;
}

std::vector<Field> ChooseFields(Context context, const TextFile& file, const CsvLayout& layout,
                                const MatrixRequest& request) {
  const std::vector<const ColumnUse*> uses = UsesByColumn(layout, request);
  std::vector<Field> fields;
  for (int64_t column = 0; column < layout.dialect.width; ++column) {
    const ColumnUse* use = uses[column];
    const Role role = use != nullptr ? use->role : request.other_role;
    // A model must find its own names, however the file spells them.
    const std::string& name =
        use != nullptr && IsForModel(request) ? use->name : layout.names[column];
    if (role == Role::kIgnored) continue;
    if (!name.empty()) {
      fields.push_back({name, role, column, IsText(role)});
    } else if (column == 0) {
      context.Info(file.name() + ": column 1 has no name, so it is left out as the rows' names");
    }
  }
  CheckCounts(layout, fields);
  std::ranges::stable_sort(fields, {}, [&](const Field& field) {
    const ColumnUse* order = IsFeature(field.role) ? nullptr : uses[field.column];
    return std::tuple(field.block(), field.role == Role::kUpperBound,
                      order != nullptr ? order - request.uses.data() : 0);
  });
  return fields;
}

void GuessStrings(const CsvLayout& layout, const Notation& notation, std::vector<Field>& fields) {
  for (Field& field : fields) {
    if (!IsUndecided(field.role)) continue;
    int64_t lead = 0;  // of words over numbers
    for (const Record& record : layout.sample) {
      const std::optional<float> number = notation.AsNumber(record.cells[field.column]);
      if (!number || !std::isnan(*number)) lead += number ? -1 : 1;
    }
    field.strings = lead > 0;
  }
}

}  // namespace graft::text
