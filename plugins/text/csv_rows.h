// Turns the records of a piece of a CSV file into floats.
#pragma once

#include <cstdint>
#include <vector>

#include "csv_fields.h"
#include "csv_layout.h"
#include "csv_records.h"
#include "dictionary.h"
#include "notation.h"
#include "pieces.h"

namespace graft::text {

// Slots are filled by different threads, so each has cache lines of its own.
struct alignas(128) CsvRows {
  int64_t rows = 0;
  int64_t bare_rows = 0;
  // rows x fields: a number, NaN if missing, or a word's code. While pieces are parsed, the
  // fields' dictionaries are only read: a word that is new has code c here, and the value -1 - c.
  std::vector<float> values;
  std::vector<Dictionary> new_words;  // by field
  std::vector<Tally> tallies;         // by field
};

class CsvParser {
 public:
  // It keeps the first three. Make another if a field changes between numbers and strings.
  CsvParser(const CsvLayout& layout, const Notation& notation, const std::vector<Field>& fields,
            bool others_ignored);

  Pieces::Parsed Parse(const Piece& piece, CsvRows& out) const;

 private:
  enum class Action { kSkip, kRequireEmpty, kPlainNumber, kNumber, kWord };
  struct Step {
    Action action = Action::kSkip;
    int32_t field = 0;
  };

  void ParseRecord(RecordReader& records, float* row, CsvRows& out) const;
  float ReadNumber(int32_t index, const Cell& cell, CsvRows& out) const;
  float ReadWord(int32_t index, const Cell& cell, CsvRows& out) const;
  void CloseBounds(float* row, int64_t offset) const;

  const Dialect& dialect_;
  const Notation& notation_;
  const std::vector<Field>& fields_;
  std::vector<Step> steps_;   // by column
  int32_t lower_bound_ = -1;  // its field, which the upper bound's follows
};

}  // namespace graft::text
