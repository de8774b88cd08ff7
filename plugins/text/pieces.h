// Both readers parse a file in pieces, a wave of them at a time, so that only a wave's text and
// values are in memory at once. Under paging, each wave becomes a page.
//
// Only a pass from the top can tell where a record starts, since a line end may lie within quotes.
// So the pieces of a wave guess where their first records start, and are parsed in parallel. Each
// must then begin where the one before it ended. The rare one that does not is parsed again.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "graft/context.h"
#include "graft/detail/memory_shares.h"
#include "graft/dmatrix.h"
#include "text_file.h"

namespace graft::text {

// The records that start from `start` and before `stop`. The lines go on a little further.
struct Piece {
  Lines lines;
  const char* start;
  const char* stop;
  bool guessed;  // `start` is that of a line, which may or may not be that of a record
};

// Thrown by a parser whose lines end within a record. It is given more, if there are any.
struct Unfinished : Fault {
  using Fault::Fault;
};

class Pieces {
 public:
  // What a parser made of a piece.
  struct Parsed {
    Extent extent;
    int64_t rows = 0;
  };
  // The reader keeps a result for each slot, below slots(). This replaces one.
  using Parse = std::function<Parsed(const Piece&, int64_t slot)>;
  // Receives a wave's slots, in the file's order.
  using Take = std::function<void(std::span<const int64_t> slots)>;
  // The same, and returns the bytes that the reader now holds for good, apart from the features.
  using Keep = std::function<int64_t(std::span<const int64_t> slots)>;

  // A reader that keeps something for each column in each slot gives their number. Pieces are then
  // large enough to be worth that.
  Pieces(Context context, const TextFile& file, const Paging& paging, int64_t columns = 0);

  int64_t slots() const { return slots_; }

  // Goes through `body`, which starts with a record. Throws the earliest fault in it, or as soon
  // as the reader holds more than a memory limit allows.
  void Scan(Extent body, const Parse& parse, const Keep& keep);

  // Passes over the records of `body` that start in `part`, one piece after another, and returns
  // their extent. It ends early with a parse that does.
  Extent Skim(Extent body, Extent part, bool guessed, const Parse& parse);

  // The waves of the latest scan. There is always one, if only of no rows.
  int64_t waves() const { return std::ssize(waves_); }
  int64_t FirstRowOf(int64_t wave) const { return waves_.at(wave).first_row; }
  // Parses a wave again. Throws if its text is no longer what it was.
  void Repeat(int64_t wave, const Parse& parse, const Take& take);

 private:
  struct Known : Parsed {
    uint64_t checksum = 0;
  };
  struct Wave {
    int64_t first_row = 0;
    std::vector<Known> pieces = {};
  };

  Known Read(Extent extent, bool guessed, const Parse& parse, int64_t slot, int worker);
  uint64_t Checksum(const Lines& lines, Extent extent) const;

  Context context_;
  const TextFile& file_;
  bool paged_;
  MemoryShares shares_;
  int64_t piece_bytes_;
  int64_t slots_;
  int64_t end_ = 0;
  std::vector<std::string> buffers_;  // by worker
  std::vector<Wave> waves_;
};

}  // namespace graft::text
