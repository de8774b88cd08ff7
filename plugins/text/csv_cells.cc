// A field is read as numbers until a word turns up, and is then read again as words. The first row
// nearly always tells which it will be, so most files take one pass and none takes more than two.
#include "csv_cells.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "chunks.h"
#include "dictionary.h"
#include "numbers.h"

namespace graft::text {
namespace {

constexpr float kMissing = std::numeric_limits<float>::quiet_NaN();

// Nothing if the cell is a word. A label or weight cannot be missing, so there "NA" is a word.
std::optional<float> AsNumber(const Field& field, std::string_view text) {
  const std::optional<float> number = ParseNumber(text);
  if (number && std::isinf(*number) && field.MustBeFinite()) return std::nullopt;
  if (number && !std::isnan(*number)) return number;
  if (field.MayBeMissing() && (number || SpellsMissing(text))) return kMissing;
  return std::nullopt;
}

// One field, during one pass.
class FieldReader {
 public:
  FieldReader(const TextFile& file, Field& field, int workers)
      : file_(file), field_(field), dictionaries_(field.strings ? workers : 0) {}

  // A word gets a number from its worker's own dictionary, until Renumber.
  void Read(std::span<const Cell> record, int64_t row, int worker) {
    const Cell& cell = record[field_.position];
    float& value = field_.values(row);
    if (cell.text.empty()) {
      if (!field_.MayBeMissing()) RejectCell(file_, field_, cell);
      value = kMissing;
    } else if (field_.strings) {
      value = static_cast<float>(dictionaries_[worker].Add(cell.text, cell.at));
    } else if (const std::optional<float> number = AsNumber(field_, cell.text)) {
      value = *number;
    } else {
      if (!field_.MayHoldStrings()) RejectCell(file_, field_, cell);
      if (!met_word_) met_word_ = true;
    }
  }

  // Sets the field's words, and finds what each worker's numbers are among them.
  void MergeDictionaries(const Context& context) {
    if (!field_.strings) return;
    Dictionary all;
    for (const Dictionary& own : dictionaries_) {
      for (const Word& word : own.words()) all.Add(word.text, word.first, word.count);
    }
    std::vector<Word> words = all.Sorted();
    CheckWords(context, file_, field_, words);
    for (Word& word : words) field_.words.push_back(std::move(word.text));
    for (const Dictionary& own : dictionaries_) {
      std::vector<float>& codes = codes_.emplace_back();
      for (const Word& word : own.words()) {
        const auto found = std::ranges::lower_bound(field_.words, word.text);
        codes.push_back(static_cast<float>(found - field_.words.begin()));
      }
    }
  }

  void Renumber(const Chunk& chunk, int worker) const {
    if (!field_.strings) return;
    for (int64_t row = chunk.first_row; row < chunk.first_row + chunk.rows; ++row) {
      float& value = field_.values(row);
      if (!std::isnan(value)) value = codes_[worker][static_cast<size_t>(value)];
    }
  }

  bool met_word() const { return met_word_; }

 private:
  const TextFile& file_;
  Field& field_;
  std::atomic<bool> met_word_ = false;
  std::vector<Dictionary> dictionaries_;   // by worker
  std::vector<std::vector<float>> codes_;  // by worker, then by its number for a word
};

// Returns the fields that were read as numbers and turned out to hold strings.
std::vector<Field*> ReadPass(const Context& context, const TextFile& file, const CsvLayout& layout,
                             std::span<Field* const> fields) {
  std::vector<std::unique_ptr<FieldReader>> readers;
  for (Field* field : fields) {
    readers.push_back(std::make_unique<FieldReader>(file, *field, context.threads()));
  }
  std::vector<int> read_by(layout.chunks.size());
  ForEachChunk(context, std::ssize(layout.chunks), [&](int64_t index, int worker) {
    read_by[index] = worker;
    RecordReader records(file, layout.chunks[index].text, layout.header.size());
    for (int64_t row = layout.chunks[index].first_row; records.FindRecord(); ++row) {
      const std::span<const Cell> record = records.ReadRecord();
      for (const auto& reader : readers) reader->Read(record, row, worker);
    }
  });

  for (const auto& reader : readers) reader->MergeDictionaries(context);
  context.ParallelFor(std::ssize(layout.chunks), [&](int64_t index, int /*worker*/) {
    for (const auto& reader : readers) reader->Renumber(layout.chunks[index], read_by[index]);
  });

  std::vector<Field*> again;
  for (size_t i = 0; i < fields.size(); ++i) {
    if (!readers[i]->met_word()) continue;
    fields[i]->strings = true;
    again.push_back(fields[i]);
  }
  return again;
}

}  // namespace

void ReadCells(const Context& context, const TextFile& file, const CsvLayout& layout,
               std::span<Field> fields) {
  if (layout.rows == 0) return;
  RecordReader records(file, layout.chunks[0].text, layout.header.size());
  const std::span<const Cell> first_row = records.ReadRecord();
  std::vector<Field*> unread;
  for (Field& field : fields) {
    if (field.MayHoldStrings() && !AsNumber(field, first_row[field.position].text)) {
      field.strings = true;
    }
    unread.push_back(&field);
  }
  do {
    unread = ReadPass(context, file, layout, unread);
  } while (!unread.empty());
}

}  // namespace graft::text
