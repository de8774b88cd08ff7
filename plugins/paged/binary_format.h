// The layout of a .graft file. docs/reference/binary-matrix.md specifies it, and every later
// release must read what this one writes.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

namespace graft::paged::binary {

static_assert(std::endian::native == std::endian::little, "the file's numbers are used in place");

using Magic = std::array<char, 8>;
inline constexpr Magic kMagic{'\x89', 'G', 'R', 'A', 'F', 'T', '\r', '\n'};
inline constexpr uint32_t kVersion = 1;
inline constexpr int64_t kAlignment = 64;
inline constexpr int64_t kChunkBytes = 64 << 10;

// The same in every version.
struct Header {
  Magic magic = kMagic;
  uint32_t version = kVersion;
  uint32_t complement = ~kVersion;  // so that damage does not pass for a newer version
};

constexpr uint32_t Letters(std::string_view tag) {
  return std::bit_cast<uint32_t>(std::array{tag[0], tag[1], tag[2], tag[3]});
}

enum class Tag : uint32_t {
  kDense = Letters("DENS"),
  kOffsets = Letters("OFFS"),
  kIndices = Letters("INDX"),
  kValues = Letters("VALS"),
  kColumns = Letters("COLS"),
  kNames = Letters("NAME"),
  kCategories = Letters("CATS"),
  kFeatureWeights = Letters("FWGT"),
  kLabels = Letters("LABL"),
  kClasses = Letters("CLAS"),
  kWeights = Letters("WGHT"),
  kBaseMargins = Letters("MARG"),
  kLabelBounds = Letters("BNDS"),
  kQueries = Letters("QIDS"),
  kNotes = Letters("NOTE"),
};

// An entry of the directory: one row-major array.
struct Section {
  Tag tag;
  uint32_t item_bytes;
  int64_t offset;
  int64_t rows;
  int64_t columns;

  int64_t items() const { return rows * columns; }
};

// A row of the section kColumns.
struct ColumnRecord {
  int32_t categorical;
  int32_t categories;  // how many of kCategories' strings are its own
};

struct Trailer {
  int64_t body_bytes;  // the header, the sections and the directory
  int64_t sections;
  uint64_t checksum;  // of all from the body's end up to here
  Magic magic = kMagic;
};

static_assert(sizeof(Header) == 16 && sizeof(Section) == 32 && sizeof(Trailer) == 32);

}  // namespace graft::paged::binary
