#include "csv_shares.h"

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include "graft/ranks.h"

namespace graft::text {
namespace {

// What one rank has seen of a field.
struct Seen {
  Tally tally;
  std::vector<std::tuple<std::string, int64_t, bool>> words = {};  // as a Word has them

  friend auto Members(Seen& seen) {
    auto& [missing, words, first_word_offset, first_word] = seen.tally;
    return std::tie(missing, words, first_word_offset, first_word, seen.words);
  }
};

}  // namespace

Walk WalkOfCsv(const Dialect& dialect, const std::vector<Field>& fields) {
  const auto query = std::ranges::find(fields, Role::kQuery, &Field::role);
  const int64_t id_column = query == fields.end() ? -1 : query->column;
  return [&dialect, id_column](const Piece& piece, const GoesOn& goes_on) -> Extent {
    RecordReader records(dialect, piece.guessed ? FromLikelyRecord(dialect, piece) : piece);
    const int64_t begin = records.offset();
    for (std::string id; records.FindRecord(); records.EndRecord()) {
      int64_t column = 0;
      do {
        const Cell cell = records.TakeCell();
        if (column++ == id_column) id = cell.text;
      } while (records.NextCell());
      if (!goes_on(id)) return {begin, records.record_offset()};
    }
    return {begin, records.offset()};
  };
}

void KeepOwnFeatures(Context context, std::vector<Field>& fields) {
  const Share own = EvenShare(context, std::ranges::count(fields, kFeatures, &Field::block));
  fields.erase(fields.begin() + own.end(), fields.begin() + own.total);
  fields.erase(fields.begin(), fields.begin() + own.first);
}

void AddOtherRanks(Context context, std::vector<Field>& fields) {
  std::vector<Seen> own;
  for (Field& field : fields) {
    Seen& seen = own.emplace_back(Seen{std::exchange(field.tally, {})});
    if (field.role == Role::kQuery) continue;
    for (const Word* word : field.words.by_code()) {
      seen.words.emplace_back(word->text, word->first, word->is_number);
    }
  }
  for (const std::vector<Seen>& rank : FromEachRank(context, std::move(own))) {
    if (rank.size() != fields.size()) throw Error("the ranks read different files, or columns");
    for (size_t at = 0; at < fields.size(); ++at) {
      fields[at].tally.Add(rank[at].tally);
      for (const auto& [text, first, is_number] : rank[at].words) {
        fields[at].words.Add({text, first, is_number});
      }
    }
  }
}

}  // namespace graft::text
