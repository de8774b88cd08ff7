#include "libsvm_rows.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string_view>

#include "graft/detail/limits.h"
#include "numbers.h"

namespace graft::text {
namespace {

constexpr std::string_view kQueryMark = "qid:";

struct Entry {
  int32_t index;
  float value;
};

// Empty at the end of the line, or at a comment.
std::string_view TakeToken(const char*& at) {
  while (IsSpace(*at)) ++at;
  const char* start = at;
  const char* stop = start;
  while (*stop > '#' || !(IsSpace(*stop) || IsLineEnd(*stop) || *stop == '#')) ++stop;
  at = stop;
  return {start, stop};
}

class LineParser {
 public:
  LineParser(const Lines& lines, int32_t index_base, LibsvmRows& out)
      : lines_(lines), index_base_(index_base), out_(out) {}

  // Returns the start of the next line.
  const char* Parse(const char* line) {
    at_ = line;
    if (const std::string_view first = TakeToken(at_); !first.empty()) {
      offset_ = lines_.OffsetOf(line);
      const bool weighted = ParseLabel(first);
      std::string_view token = TakeToken(at_);
      const bool has_id = token.starts_with(kQueryMark);
      out_.summary.ids.Note(has_id, offset_);
      if (has_id) {
        ParseQuery(token);
        token = TakeToken(at_);
      }
      entries_.clear();
      for (; !token.empty(); token = TakeToken(at_)) entries_.push_back(ParseEntry(token));
      AppendEntries();

      const bool below_rest = entries_.empty() || out_.labels.back() < FirstIndex();
      const bool whole = std::all_of(first.begin(), std::ranges::find(first, ':'), IsDigit);
      out_.summary.labels_may_be_indices &= weighted && !has_id && whole && below_rest;
    }
    return lines_.NextLine(at_);
  }

 private:
  float FirstIndex() const { return static_cast<float>(entries_[0].index + index_base_); }

  // Returns whether it has a weight.
  bool ParseLabel(std::string_view token) {
    const size_t colon = token.find(':');
    const std::optional<float> label = ParseNumber(token.substr(0, colon));
    if (!label || !std::isfinite(*label)) {
      Fail(offset_,
           "the label {} is not a finite number (a line is `label index:value ...`; for a table, "
           "pass --format csv)",
           Quote(token));
    }
    out_.labels.push_back(*label);
    const bool weighted = colon != std::string_view::npos;
    out_.summary.weights.Note(weighted, offset_);
    if (!weighted) return false;
    const std::optional<float> weight = ParseNumber(token.substr(colon + 1));
    if (!weight || !std::isfinite(*weight) || *weight < 0) {
      Fail(offset_,
           "the weight in {} is not a finite number of 0 or more (a line starts with `label` or "
           "`label:weight`)",
           Quote(token));
    }
    out_.weights.push_back(*weight);
    return true;
  }

  void ParseQuery(std::string_view token) {
    const std::string_view id = token.substr(kQueryMark.size());
    if (id.empty()) Fail(offset_, "the query id is empty (write it straight after qid:)");
    out_.queries.push_back(out_.ids.Add({id}).code);
  }

  Entry ParseEntry(std::string_view token) const {
    const char* last = token.data() + token.size();
    int32_t index = 0;
    const auto [colon, error] = std::from_chars(token.data(), last, index);
    if (error == std::errc::invalid_argument || colon == last || *colon != ':') {
      if (token.starts_with(kQueryMark)) {
        Fail(offset_, "{} is out of place (a line is `label qid:id index:value ...`)",
             Quote(token));
      }
      Fail(offset_, "{} is not of the form index:value", Quote(token));
    }
    if (token.starts_with('-') || (error == std::errc() && index < index_base_)) {
      Fail(offset_, "the index in {} is below {} ({})", Quote(token), index_base_,
           error == std::errc() && index == 0 ? "pass index_base=0" : "renumber the columns");
    }
    if (error != std::errc() || index - index_base_ >= kMaxColumns) {
      Fail(offset_, "the index in {} is past the limit of {} columns (renumber the columns)",
           Quote(token), kMaxColumns);
    }
    const std::optional<float> value = ParseNumber({colon + 1, last});
    if (!value) {
      Fail(offset_, "the value in {} is not a number (fix it, or leave it out if missing)",
           Quote(token));
    }
    return {index - index_base_, *value};
  }

  void AppendEntries() {
    if (!std::ranges::is_sorted(entries_, {}, &Entry::index)) {
      std::ranges::sort(entries_, {}, &Entry::index);
    }
    if (const auto twice = std::ranges::adjacent_find(entries_, {}, &Entry::index);
        twice != entries_.end()) {
      Fail(offset_, "index {} is given twice (keep one of its values)", twice->index + index_base_);
    }
    for (const Entry& entry : entries_) {
      out_.indices.push_back(entry.index);
      out_.values.push_back(entry.value);
      out_.summary.columns = std::max(out_.summary.columns, entry.index + 1);
    }
    out_.ends.push_back(std::ssize(out_.indices));
  }

  const Lines& lines_;
  int32_t index_base_;
  LibsvmRows& out_;
  const char* at_ = nullptr;
  int64_t offset_ = 0;  // of the line
  std::vector<Entry> entries_;
};

}  // namespace

void LibsvmSummary::Merge(const LibsvmSummary& later) {
  columns = std::max(columns, later.columns);
  weights.Add(later.weights);
  ids.Add(later.ids);
  labels_may_be_indices &= later.labels_may_be_indices;
}

void LibsvmRows::KeepColumns(int64_t first, int64_t end) {
  int64_t kept = 0;
  for (int64_t entry = 0; int64_t& row_end : ends) {
    for (; entry < row_end; ++entry) {
      if (indices[entry] < first || indices[entry] >= end) continue;
      indices[kept] = static_cast<int32_t>(indices[entry] - first);
      values[kept++] = values[entry];
    }
    row_end = kept;
  }
  indices.resize(kept);
  values.resize(kept);
}

Extent WalkLibsvm(const Piece& piece, const GoesOn& goes_on) {
  const char* line = piece.start;
  for (; line < piece.stop; line = piece.lines.NextLine(line)) {
    const char* at = line;
    if (TakeToken(at).empty()) continue;
    const std::string_view second = TakeToken(at);
    if (!goes_on(second.starts_with(kQueryMark) ? second : "")) break;
  }
  return {piece.lines.OffsetOf(piece.start), piece.lines.OffsetOf(line)};
}

Pieces::Parsed ParseLibsvm(const Piece& piece, int32_t index_base, LibsvmRows& out) {
  const auto clear = [](auto&... lists) { (lists.clear(), ...); };
  clear(out.labels, out.weights, out.queries, out.ends, out.indices, out.values);
  out.ids = {};
  out.summary = {};
  LineParser parser(piece.lines, index_base, out);
  const char* at = piece.start;
  while (at < piece.stop) at = parser.Parse(at);
  return {{piece.lines.OffsetOf(piece.start), piece.lines.OffsetOf(at)}, std::ssize(out.labels)};
}

}  // namespace graft::text
