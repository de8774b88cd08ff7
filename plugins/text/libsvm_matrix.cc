#include "libsvm_matrix.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "chunks.h"
#include "dictionary.h"
#include "numbers.h"
#include "roles.h"
#include "text_file.h"

namespace graft::text {
namespace {

// Every column up to the highest index costs memory, whether or not any row uses it.
constexpr int32_t kMaxIndex = 1 << 24;

constexpr std::string_view kQueryMark = "qid:";

// The rows of one chunk.
struct Part : SparseRows {
  std::vector<std::string_view> ids;  // each row's query id; an empty one still points at its line
};

struct Entry {
  int32_t index;
  float value;
};

// Removes the line's first token and returns it. Empty at the end.
std::string_view TakeToken(std::string_view& line) {
  const auto* start = std::find_if_not(line.begin(), line.end(), IsSpace);
  const auto* stop = std::find_if(start, line.end(), IsSpace);
  line = {stop, line.end()};
  return {start, stop};
}

float ParseLabel(const TextFile& file, std::string_view token) {
  const std::optional<float> label = ParseNumber(token);
  if (!label || !std::isfinite(*label)) {
    file.Fail(token.data(),
              "the label {} is not a finite number (a line is `label index:value ...`)",
              Quote(token));
  }
  return *label;
}

Entry ParseEntry(const TextFile& file, std::string_view token) {
  if (token.starts_with(kQueryMark)) {
    file.Fail(token.data(), "{} is out of place (a line is `label qid:id index:value ...`)",
              Quote(token));
  }
  const char* last = token.data() + token.size();
  int32_t index = 0;
  const auto [colon, error] = std::from_chars(token.data(), last, index);
  if (error == std::errc::invalid_argument || colon == last || *colon != ':') {
    file.Fail(token.data(), "{} is not of the form index:value", Quote(token));
  }
  if (error != std::errc() || index < 0 || index > kMaxIndex) {
    file.Fail(token.data(), "the index in {} is not from 0 to {} (renumber the columns)",
              Quote(token), kMaxIndex);
  }
  const std::optional<float> value = ParseNumber({colon + 1, last});
  if (!value) {
    file.Fail(token.data(), "the value in {} is not a number (fix it, or leave it out if missing)",
              Quote(token));
  }
  return {index, *value};
}

// Removes the query id that may follow a label, and returns it.
std::string_view TakeQueryId(const TextFile& file, std::string_view& line) {
  if (!Trim(line).starts_with(kQueryMark)) return line.substr(0, 0);
  const std::string_view id = TakeToken(line).substr(kQueryMark.size());
  if (id.empty()) file.Fail(id.data(), "the query id is empty (write it straight after qid:)");
  return id;
}

// `entries` is scratch space.
void AppendRow(const TextFile& file, std::string_view line, std::vector<Entry>& entries,
               Part& rows) {
  const std::string_view label = TakeToken(line);
  if (label.empty()) return;
  rows.labels.push_back(ParseLabel(file, label));
  rows.ids.push_back(TakeQueryId(file, line));

  entries.clear();
  for (std::string_view token = TakeToken(line); !token.empty(); token = TakeToken(line)) {
    entries.push_back(ParseEntry(file, token));
  }
  if (!std::ranges::is_sorted(entries, {}, &Entry::index)) {
    std::ranges::sort(entries, {}, &Entry::index);
  }
  if (const auto twice = std::ranges::adjacent_find(entries, {}, &Entry::index);
      twice != entries.end()) {
    file.Fail(label.data(), "index {} is given twice (keep one of its values)", twice->index);
  }
  for (const Entry& entry : entries) {
    rows.indices.push_back(entry.index);
    rows.values.push_back(entry.value);
    rows.columns = std::max(rows.columns, entry.index + 1);
  }
  rows.offsets.push_back(std::ssize(rows.indices));
}

// Removes and returns whole lines: as few as make up `bytes`, or else all.
std::string_view TakeLines(std::string_view& text, size_t bytes) {
  const std::string_view lines =
      text.substr(0, text.find('\n', std::min(bytes, text.size()) - 1) + 1);
  text.remove_prefix(lines.size());
  return lines;
}

std::vector<Part> ParseChunks(const Context& context, const TextFile& file) {
  std::vector<std::string_view> chunks;
  for (std::string_view rest = file.text(); !rest.empty();) {
    chunks.push_back(TakeLines(rest, kChunkBytes));
  }
  std::vector<Part> parts(chunks.size());
  ForEachChunk(context, std::ssize(chunks), [&](int64_t index, int /*worker*/) {
    std::vector<Entry> entries;
    Part part;
    for (std::string_view rest = chunks[index]; !rest.empty();) {
      const std::string_view line = TakeLines(rest, 1);
      AppendRow(file, line.substr(0, std::min(line.find('#'), line.size() - 1)), entries, part);
    }
    parts[index] = std::move(part);
  });
  return parts;
}

// In the order of their first rows.
std::vector<int64_t> NumberQueries(const TextFile& file, std::span<const Part> parts) {
  Dictionary ids;
  std::vector<int64_t> queries;
  const char* bare = nullptr;
  for (const Part& part : parts) {
    for (const std::string_view id : part.ids) {
      if (!id.empty()) {
        queries.push_back(ids.Add(id, id.data()));
      } else if (bare == nullptr) {
        bare = id.data();
      }
    }
  }
  if (bare != nullptr && !queries.empty()) {
    file.Fail(bare, "the line has no qid, though others have (give one to every line, or to none)");
  }
  return queries;
}

SparseRows Join(std::vector<Part> parts) {
  size_t entries = 0;
  for (const SparseRows& part : parts) entries += part.indices.size();
  SparseRows all;
  all.indices.reserve(entries);
  all.values.reserve(entries);
  for (Part& part : parts) {
    for (const int64_t end : std::span(part.offsets).subspan(1)) {
      all.offsets.push_back(std::ssize(all.indices) + end);
    }
    all.labels.insert(all.labels.end(), part.labels.begin(), part.labels.end());
    all.indices.insert(all.indices.end(), part.indices.begin(), part.indices.end());
    all.values.insert(all.values.end(), part.values.begin(), part.values.end());
    all.columns = std::max(all.columns, part.columns);
    part = {};
  }
  return all;
}

}  // namespace

LibsvmMatrix::LibsvmMatrix(const Context& context, const Options& /*options*/,
                           const MatrixRequest& request) {
  for (const ColumnUse& use : request.uses) {
    constexpr Role kLacking[] = {Role::kWeight, Role::kBaseMargin, Role::kLowerBound,
                                 Role::kUpperBound};
    if (!use.optional && std::ranges::count(kLacking, use.role) > 0) {
      throw Error(fmt::format("{}: a LIBSVM file has no column {} to take {}s from (use CSV)",
                              request.path, Quote(use.name), Noun(use.role)));
    }
  }
  std::vector<Part> parts;
  {
    const TextFile file(request.path);  // gone before the join, which needs the memory
    parts = ParseChunks(context, file);
    queries_ = NumberQueries(file, parts);
  }
  rows_ = Join(std::move(parts));
  info_.rows = std::ssize(rows_.labels);
  info_.entries = std::ssize(rows_.values);
  info_.labels = View<const float>(rows_.labels.data(), info_.rows);
  if (!queries_.empty()) info_.queries = View<const int64_t>(queries_.data(), info_.rows);
  info_.columns.resize(rows_.columns);
}

}  // namespace graft::text
