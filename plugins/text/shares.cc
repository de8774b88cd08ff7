#include "shares.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "graft/ranks.h"

namespace graft::text {
namespace {

constexpr Extent kUnknown{-1, -1};

// The records that start in this rank's share of the bytes.
Extent EvenRecords(Context context, Pieces& pieces, Extent body, const Walk& walk) {
  const auto pass = [&](const Piece& piece, int64_t /*slot*/) -> Pieces::Parsed {
    const Lines& lines = piece.lines;
    if (piece.start >= piece.stop || lines.text.find('"') != std::string_view::npos) {
      return {walk(piece, [](std::string_view) { return true; })};
    }
    return {{lines.OffsetOf(piece.start), lines.OffsetOf(lines.NextLine(piece.stop - 1))}};
  };
  const Share share = EvenShare(context, body.end - body.begin);
  const Extent bytes{body.begin + share.first, body.begin + share.end()};
  Extent own = kUnknown;
  try {
    own = pieces.Skim(body, bytes, /*guessed=*/share.first > 0, pass);
  } catch (const Fault&) {
    if (context.rank() == 0) throw;  // Another's comes again below, if it is real.
  }
  for (;;) {
    const std::vector<Extent> all = FromEachRank(context, own);
    const auto before = std::ranges::adjacent_find(
        all, [](const Extent& one, const Extent& next) { return one.end != next.begin; });
    if (before == all.end()) return own;
    if (before - all.begin() + 1 != context.rank()) continue;
    own = pieces.Skim(body, {before->end, bytes.end}, /*guessed=*/false, pass);
  }
}

// The end of the query whose row starts here; or here, if the rows have no queries.
int64_t PastQuery(Pieces& pieces, Extent body, int64_t start, const Walk& walk) {
  std::optional<std::string> first;
  const auto same = [&](std::string_view id) {
    if (!first) first = id;
    return !id.empty() && id == *first;
  };
  const auto pass = [&](const Piece& piece, int64_t) { return Pieces::Parsed{walk(piece, same)}; };
  return pieces.Skim(body, {start, body.end}, /*guessed=*/false, pass).end;
}

}  // namespace

Extent OwnRecords(Context context, Pieces& pieces, Extent body, const Walk& walk) {
  if (!context.shares_rows()) return body;
  const int64_t even = EvenRecords(context, pieces, body, walk).begin;
  std::vector<int64_t> starts =
      FromEachRank(context, even == body.begin ? even : PastQuery(pieces, body, even, walk));
  starts.push_back(body.end);
  return {starts[context.rank()], starts[context.rank() + 1]};
}

void RequireWholeQueries(Context context, const Dictionary& ids, const std::string& file) {
  if (!context.shares_rows()) return;
  const std::hash<std::string_view> hash;
  std::vector<size_t> own;
  for (const Word* id : ids.by_code()) own.push_back(hash(id->text));
  std::vector<size_t> all = Concatenated(context, std::move(own));
  std::ranges::sort(all);
  for (const Word* id : ids.by_code()) {
    if (std::ranges::equal_range(all, hash(id->text)).size() == 1) continue;
    throw Error(
        fmt::format("{}: the rows of query {} are not together (to split the file by rows, "
                    "sort it by query)",
                    file, Quote(id->text)));
  }
}

}  // namespace graft::text
