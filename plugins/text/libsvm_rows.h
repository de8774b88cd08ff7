// Turns the lines of a piece of a LIBSVM file into sparse rows:
//
//   label[:weight] [qid:id] index:value ... [# comment]
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "dictionary.h"
#include "pieces.h"
#include "shares.h"

namespace graft::text {

// Something that every line must have, or none: where the first of each kind starts.
struct Presence {
  std::optional<int64_t> with;
  std::optional<int64_t> without;

  void Note(bool present, int64_t offset) {
    std::optional<int64_t>& first = present ? with : without;
    if (!first) first = offset;
  }
  void Add(const Presence& later) {
    if (later.with) Note(true, *later.with);
    if (later.without) Note(false, *later.without);
  }
};

// What is true of all the lines so far.
struct LibsvmSummary {
  int32_t columns = 0;
  Presence weights = {};
  Presence ids = {};
  bool labels_may_be_indices = true;  // whether each label:weight would do as a first index:value

  void Merge(const LibsvmSummary& later);
};

// Slots are filled by different threads, so each has cache lines of its own.
struct alignas(128) LibsvmRows {
  std::vector<float> labels;
  std::vector<float> weights;
  std::vector<int32_t> queries;  // codes in `ids`
  Dictionary ids;
  std::vector<int64_t> ends;  // of each row's entries
  std::vector<int32_t> indices;
  std::vector<float> values;
  LibsvmSummary summary;

  // They are then numbered from 0.
  void KeepColumns(int64_t first, int64_t end);
};

Pieces::Parsed ParseLibsvm(const Piece& piece, int32_t index_base, LibsvmRows& out);

// A Walk.
Extent WalkLibsvm(const Piece& piece, const GoesOn& goes_on);

}  // namespace graft::text
