#include "libsvm_matrix.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "roles.h"
#include "shares.h"

namespace graft::text {
namespace {

void CheckUses(const MatrixRequest& request) {
  for (const ColumnUse& use : request.uses) {
    if (use.optional || !(MustBeFinite(use.role) || IsBound(use.role))) continue;
    throw Error(fmt::format("{}: a LIBSVM file has no column {} to take {}s from ({})",
                            NameOf(request.path), Quote(use.name), Noun(use.role),
                            use.role == Role::kWeight ? "write label:weight" : "use CSV"));
  }
}

void RequireAllOrNone(const Presence& presence, std::string_view thing) {
  if (!presence.with || !presence.without) return;
  const bool extra = presence.with > presence.without;
  Fail(std::max(*presence.with, *presence.without),
       "the line has {} {}, though those above have{} (give one to every line, or to none)",
       extra ? "a" : "no", thing, extra ? " none" : "");
}

// One stray index can make millions.
std::vector<Column> UnnamedColumns(int64_t count, const std::string& file) {
  try {
    return std::vector<Column>(count);
  } catch (const std::bad_alloc&) {
    throw Error(
        fmt::format("{}: its largest index makes {} columns, and there is no memory for the {} "
                    "that they take (number the features closely)",
                    file, count, Mebibytes(count * int64_t{sizeof(Column)})));
  }
}

// A vector that grows is copied, and so is briefly there twice.
template <class T>
int64_t Bytes(const std::vector<T>& items) {
  return 2 * std::ssize(items) * int64_t{sizeof(T)};
}

}  // namespace

LibsvmMatrix::LibsvmMatrix(const Context& context, const Options& options,
                           const MatrixRequest& request)
    : context_(context), index_base_(static_cast<int32_t>(options.index_base)) {
  CheckUses(request);
  const Source& source = source_.emplace(context, request);
  info_.streamed = request.paging.on();
  offsets_.Resize(1);
  offsets_.data()[0] = 0;
  try {
    const LibsvmSummary summary = Scan();
    MemoryShares(request.paging).RequireColumns(summary.columns);
    info_.columns = UnnamedColumns(summary.columns, source.file.name());
    if (context.shares_columns()) TakeOwnColumns();
    if (summary.labels_may_be_indices && !labels_.empty()) {
      context.Warn(source.file.name() +
                   ": every line is read as starting with label:weight (if those are index:value "
                   "pairs, put a label, such as 0, before them)");
    }
  } catch (const Fault& fault) {
    source.file.Report(fault);
  }
  info_.rows = std::ssize(labels_);
  info_.pages = info_.streamed ? source.pieces.waves() : 1;
  info_.labels = View<const float>(labels_.data(), info_.rows);
  if (!weights_.empty()) info_.weights = View<const float>(weights_.data(), info_.rows);
  if (!queries_.empty()) info_.queries = View<const int64_t>(queries_.data(), info_.rows);
  if (!info_.streamed) source_.reset();
}

Page LibsvmMatrix::ReadPage(int64_t index) {
  if (info_.streamed && index != page_) {
    page_ = -1;
    offsets_.Resize(1);
    source_->pieces.Repeat(index, Parser(), [&](auto slots) { AppendEntries(slots); });
    page_ = index;
  }
  return CsrPage(offsets_.items(), indices_.items(), values_.items(),
                 info_.streamed ? source_->pieces.FirstRowOf(index) : 0);
}

LibsvmSummary LibsvmMatrix::Scan() {
  LibsvmSummary summary;
  Dictionary ids;  // Their codes are in the order of their first rows.
  const Extent body = OwnRecords(context_, source_->pieces, source_->file.text(), WalkLibsvm);
  source_->pieces.Scan(body, Parser(), [&](std::span<const int64_t> slots) {
    for (const int64_t slot : slots) {
      const LibsvmRows& piece = source_->parsed[slot];
      summary.Merge(piece.summary);
      labels_.insert(labels_.end(), piece.labels.begin(), piece.labels.end());
      weights_.insert(weights_.end(), piece.weights.begin(), piece.weights.end());
      const std::vector<int32_t> codes = ids.Merge(piece.ids);
      for (const int32_t code : piece.queries) queries_.push_back(codes[code]);
      info_.entries += std::ssize(piece.values);
    }
    if (!info_.streamed && !context_.shares_columns()) AppendEntries(slots);
    return ids.bytes() + Bytes(labels_) + Bytes(weights_) + Bytes(queries_);
  });
  summary = OverAllRows(context_, summary);
  RequireAllOrNone(summary.weights, "weight after its label");
  RequireAllOrNone(summary.ids, "qid");
  RequireWholeQueries(context_, ids, source_->file.name());
  return summary;
}

// Only the scan has told how many columns there are, so this is a second pass.
void LibsvmMatrix::TakeOwnColumns() {
  info_.columns.resize(own_columns_.emplace(EvenShare(context_, std::ssize(info_.columns))).count);
  info_.entries = 0;
  for (int64_t wave = 0; wave < source_->pieces.waves(); ++wave) {
    source_->pieces.Repeat(wave, Parser(), [&](std::span<const int64_t> slots) {
      for (const int64_t slot : slots) info_.entries += std::ssize(source_->parsed[slot].values);
      if (!info_.streamed) AppendEntries(slots);
    });
  }
}

Pieces::Parse LibsvmMatrix::Parser() {
  return [this](const Piece& piece, int64_t slot) {
    LibsvmRows& rows = source_->parsed[slot];
    const Pieces::Parsed parsed = ParseLibsvm(piece, index_base_, rows);
    if (own_columns_) rows.KeepColumns(own_columns_->first, own_columns_->end());
    return parsed;
  };
}

void LibsvmMatrix::AppendEntries(std::span<const int64_t> slots) {
  struct Place {
    int64_t offset;
    int64_t entry;
  };
  std::vector<Place> places = {{offsets_.size(), offsets_.items().back()}};
  for (const int64_t slot : slots) {
    const LibsvmRows& piece = source_->parsed[slot];
    places.push_back({places.back().offset + std::ssize(piece.ends),
                      places.back().entry + std::ssize(piece.values)});
  }
  offsets_.Resize(places.back().offset);
  indices_.Resize(places.back().entry);
  values_.Resize(places.back().entry);
  context_.ParallelFor(std::ssize(slots), [&](int64_t index, int /*worker*/) {
    const LibsvmRows& piece = source_->parsed[slots[index]];
    const Place place = places[index];
    std::ranges::transform(piece.ends, offsets_.data() + place.offset,
                           [&](int64_t end) { return place.entry + end; });
    std::ranges::copy(piece.indices, indices_.data() + place.entry);
    std::ranges::copy(piece.values, values_.data() + place.entry);
  });
}

}  // namespace graft::text
