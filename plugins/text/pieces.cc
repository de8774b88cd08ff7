#include "pieces.h"

#include <algorithm>
#include <numeric>
#include <optional>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace graft::text {
namespace {

// A piece's text stays in the processor's cache between being read and being parsed.
constexpr int64_t kUsualPiece = 128 << 10;
constexpr int64_t kSmallestPiece = 16 << 10;  // unless a page is smaller still
constexpr int64_t kBytesForEachColumn = 64;
constexpr int64_t kPiecesForEachThread = 16;

// How far past its piece a record may run. An open quote must not draw in the whole file.
constexpr int64_t kLongestOverrun = 16 << 20;
constexpr int64_t kLongestGuessedOverrun = 64 << 10;
// A longer line is left for one thread to read, in its turn.
constexpr int64_t kLongestGuessedLine = 4 << 20;

}  // namespace

Pieces::Pieces(Context context, const TextFile& file, const Paging& paging, int64_t columns)
    : context_(context),
      file_(file),
      paged_(paging.on()),
      shares_(paging),
      piece_bytes_(std::max(kUsualPiece, columns * kBytesForEachColumn)),
      slots_(kPiecesForEachThread * context.threads()),
      buffers_(context.threads()) {
  if (!paged_) return;
  shares_.RequireColumns(columns);
  const int64_t page = std::max<int64_t>(shares_.raw_page, 1);
  const int64_t smallest = std::max(kSmallestPiece, columns * kBytesForEachColumn);
  piece_bytes_ = std::min(page, std::clamp(page / slots_, smallest, piece_bytes_));
  slots_ = std::min(page, std::max<int64_t>(file.text().end, piece_bytes_)) / piece_bytes_;
}

void Pieces::Scan(Extent body, const Parse& parse, const Keep& keep) {
  end_ = body.end;
  waves_.clear();
  int64_t rows = 0;
  for (int64_t at = body.begin; at < end_;) {
    const auto share = [this, top = at](int64_t slot) {
      return Extent{top + slot * piece_bytes_, std::min(top + (slot + 1) * piece_bytes_, end_)};
    };
    std::vector<std::optional<Known>> pieces(std::min(slots_, CeilDiv(end_ - at, piece_bytes_)));
    context_.ParallelFor(std::ssize(pieces), [&](int64_t slot, int worker) {
      try {
        pieces[slot] = Read(share(slot), /*guessed=*/slot > 0, parse, slot, worker);
      } catch (const Fault&) {
        pieces[slot].reset();  // If the fault is real, it comes again below, and in its turn.
      }
    });

    Wave wave{rows};
    std::vector<int64_t> slots;
    for (int64_t slot = 0; slot < std::ssize(pieces); ++slot) {
      if (at >= share(slot).end) continue;  // An earlier record runs right through it.
      std::optional<Known>& piece = pieces[slot];
      if (!piece || piece->extent.begin != at) {
        piece = Read({at, share(slot).end}, /*guessed=*/false, parse, slot, 0);
      }
      at = piece->extent.end;
      rows += piece->rows;
      slots.push_back(slot);
      wave.pieces.push_back(*piece);
    }
    if (const int64_t held = keep(slots); held > shares_.rows()) {
      const double unread = static_cast<double>(end_ - at) / static_cast<double>(at - body.begin);
      shares_.Require(held + static_cast<int64_t>(unread * static_cast<double>(held)),
                      shares_.rows(), "the labels, ids and categories of " + file_.name());
    }
    if (rows > wave.first_row) waves_.push_back(std::move(wave));
  }
  if (waves_.empty()) waves_.emplace_back();
  file_.RequireUnchanged();
}

Extent Pieces::Skim(Extent body, Extent part, bool guessed, const Parse& parse) {
  end_ = body.end;
  Extent passed{part.begin, part.begin};
  for (bool first = true; passed.end < part.end; first = false) {
    const Extent piece{passed.end, std::min(passed.end + piece_bytes_, part.end)};
    const Extent found = Read(piece, guessed && first, parse, 0, 0).extent;
    passed = {first ? found.begin : passed.begin, found.end};
    if (found.end < piece.end) break;
  }
  return passed;
}

void Pieces::Repeat(int64_t wave, const Parse& parse, const Take& take) {
  file_.RequireUnchanged();
  const std::vector<Known>& pieces = waves_.at(wave).pieces;
  context_.ParallelFor(std::ssize(pieces), [&](int64_t slot, int worker) {
    const Extent extent = pieces[slot].extent;
    const Lines lines = file_.ReadLines(extent, end_, buffers_[worker]);
    if (Checksum(lines, extent) != pieces[slot].checksum) FailAsChanged(file_.name());
    parse({lines, lines.begin(), lines.begin() + (extent.end - extent.begin), false}, slot);
  });
  std::vector<int64_t> slots(pieces.size());
  std::iota(slots.begin(), slots.end(), 0);
  take(slots);
}

Pieces::Known Pieces::Read(Extent extent, bool guessed, const Parse& parse, int64_t slot,
                           int worker) {
  // The byte before tells whether the extent starts with a line.
  const int64_t begin = guessed ? extent.begin - 1 : extent.begin;
  for (int64_t overrun = 1 << 10;; overrun *= 4) {
    const Lines lines = file_.ReadLines({begin, extent.end + overrun}, end_, buffers_[worker],
                                        guessed ? kLongestGuessedLine : kMaxLineBytes);
    const char* start = guessed ? lines.NextLine(lines.begin()) : lines.begin();
    try {
      Known known{parse({lines, start, lines.begin() + (extent.end - begin), guessed}, slot)};
      known.extent = {std::min(known.extent.begin, end_), std::min(known.extent.end, end_)};
      known.checksum = Checksum(lines, known.extent);
      return known;
    } catch (const Unfinished&) {
      if (lines.OffsetOf(lines.end()) >= end_) throw;
      if (overrun >= (guessed ? kLongestGuessedOverrun : kLongestOverrun)) throw;
    }
  }
}

uint64_t Pieces::Checksum(const Lines& lines, Extent extent) const {
  if (!paged_) return 0;
  return XXH3_64bits(lines.begin() + (extent.begin - lines.offset), extent.end - extent.begin);
}

}  // namespace graft::text
