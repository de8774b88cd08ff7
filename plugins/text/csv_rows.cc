#include "csv_rows.h"

#include <cmath>
#include <optional>

#include "csv_checks.h"
#include "graft/page_view.h"

namespace graft::text {

CsvParser::CsvParser(const CsvLayout& layout, const Notation& notation,
                     const std::vector<Field>& fields, bool others_ignored)
    : dialect_(layout.dialect), notation_(notation), fields_(fields), steps_(dialect_.width) {
  // A column with no name is only a stray separator, unless it is the first.
  for (int64_t column = 1; column < dialect_.width && !others_ignored; ++column) {
    if (layout.names[column].empty()) steps_[column].action = Action::kRequireEmpty;
  }
  const Action number = notation.plain() ? Action::kPlainNumber : Action::kNumber;
  for (int32_t i = 0; i < std::ssize(fields); ++i) {
    steps_[fields[i].column] = {fields[i].strings ? Action::kWord : number, i};
    if (fields[i].role == Role::kLowerBound) lower_bound_ = i;
  }
}

Pieces::Parsed CsvParser::Parse(const Piece& piece, CsvRows& out) const {
  const size_t width = fields_.size();
  out.rows = 0;
  out.new_words.resize(width);
  for (Dictionary& words : out.new_words) {
    if (words.size() > 0) words = Dictionary();
  }
  out.tallies.assign(width, {});

  RecordReader records(dialect_, piece.guessed ? FromLikelyRecord(dialect_, piece) : piece);
  const int64_t begin = records.offset();
  try {
    for (size_t used = 0; records.FindRecord(); used += width, ++out.rows) {
      if (out.values.size() < used + width) out.values.resize((used + width) * 5 / 4);
      ParseRecord(records, out.values.data() + used, out);
    }
  } catch (const Fault&) {
    records.CheckRecord();  // If cells are out of place, that is the cause.
    throw;
  }
  out.bare_rows = records.bare_rows();
  return {{begin, records.offset()}, out.rows};
}

void CsvParser::ParseRecord(RecordReader& records, float* row, CsvRows& out) const {
  const Step* const last = &steps_.back();
  for (const Step* step = steps_.data();; ++step) {
    const auto [action, field] = *step;
    if (action != Action::kPlainNumber || !records.TakeNumber(row[field])) {
      const Cell cell = records.TakeCell();
      if (action == Action::kWord) {
        row[field] = ReadWord(field, cell, out);
      } else if (action == Action::kRequireEmpty && !cell.text.empty()) {
        Fail(cell.offset,
             "column {} has no name, but holds {} (name it or remove it; if the header is further "
             "down, pass skip_rows)",
             step - steps_.data() + 1, Quote(cell.text));
      } else if (action == Action::kPlainNumber || action == Action::kNumber) {
        row[field] = ReadNumber(field, cell, out);
      }
    }
    const bool more = records.NextCell();
    if (more == (step == last)) records.CheckRecord();  // It throws.
    if (!more) break;
  }
  if (lower_bound_ >= 0) CloseBounds(row, records.record_offset());
  records.EndRecord();
}

// A word is only counted, where it may turn out that the field holds strings.
float CsvParser::ReadNumber(int32_t index, const Cell& cell, CsvRows& out) const {
  const Field& field = fields_[index];
  Tally& tally = out.tallies[index];
  const std::optional<float> number = notation_.AsNumber(cell.text);
  if (number && !std::isnan(*number)) {
    if (std::isinf(*number) && MustBeFinite(field.role)) RejectCell(notation_, field, cell);
    return *number;
  }
  if (number && MayBeMissing(field.role)) {
    ++tally.missing;
    return kMissing;
  }
  if (!IsUndecided(field.role) || notation_.IsMissingWord(cell.text)) {
    RejectCell(notation_, field, cell);
  }
  if (tally.words++ == 0) {
    tally.first_word_offset = cell.offset;
    tally.first_word = cell.text;
  }
  return kMissing;
}

float CsvParser::ReadWord(int32_t index, const Cell& cell, CsvRows& out) const {
  const Field& field = fields_[index];
  Tally& tally = out.tallies[index];
  const Word* word = field.words.Find(cell.text);
  const bool known = word != nullptr;
  if (!known) word = out.new_words[index].Find(cell.text);
  if (word == nullptr) {
    // An id is never more than text, so there "NA" is one like any other.
    if (field.role == Role::kQuery ? cell.text.empty() : notation_.IsMissingWord(cell.text)) {
      if (!MayBeMissing(field.role)) RejectCell(notation_, field, cell);
      ++tally.missing;
      return kMissing;
    }
    const bool is_number = !std::isnan(notation_.AsNumber(cell.text).value_or(kMissing));
    word = &out.new_words[index].Add({cell.text, cell.offset, is_number});
  }
  if (!word->is_number) ++tally.words;
  return static_cast<float>(known ? word->code : -1 - word->code);
}

// A missing bound leaves its side open. Bounds are times, so the least is zero.
void CsvParser::CloseBounds(float* row, int64_t offset) const {
  float& least = row[lower_bound_];
  float& most = row[lower_bound_ + 1];
  const auto names = [&] {
    return Quote(fields_[lower_bound_].name) + " and " + Quote(fields_[lower_bound_ + 1].name);
  };
  if (std::isnan(least) && std::isnan(most)) {
    Fail(offset, "columns {}: both bounds are missing (fill one in, or remove the row)", names());
  }
  if (std::isnan(least)) least = 0;
  if (std::isnan(most)) most = std::numeric_limits<float>::infinity();
  if (least > most) {
    Fail(offset,
         "columns {}: the lower bound {} is above the upper bound {} (fix them; a bound that is "
         "not known is an empty cell)",
         names(), least, most);
  }
}

}  // namespace graft::text
