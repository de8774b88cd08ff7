#include "tree/binning/binned_matrix.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <string>

#include "graft/detail/memory_shares.h"
#include "graft/ranks.h"
#include "primitives.h"
#include "tree/binning/distinct.h"
#include "tree/binning/encode.h"
#include "tree/binning/layout.h"
#include "tree/binning/quantiles.h"
#include "tree/binning/transcribe.h"
#include "tree/row_memory.h"

namespace graft::tree {
namespace {

DMatrix& CheckedSource(const MatrixRequest& request) {
  if (request.source == nullptr) throw Error("\"binned\" is made from a matrix, not from a file");
  const MatrixInfo& info = request.source->Info();
  if (info.rows == 0 || info.columns.empty()) throw Error("there is no data to bin");
  return *request.source;
}

void RequireCountable(int64_t rows) {
  constexpr int64_t kMaxRows = std::numeric_limits<uint32_t>::max();
  if (rows <= kMaxRows) return;
  throw Error("there are " + std::to_string(rows) + " rows, and the limit is " +
              std::to_string(kMaxRows));
}

using Cuts = std::vector<std::vector<float>>;  // for each feature, the least value of each bin

const Bins& BinsIn(const DMatrix& matrix) {
  const auto* bins = static_cast<const Bins*>(matrix.Native(Bins::kLayout));
  if (bins == nullptr)
    throw Error("rows and cuts can be taken only from this backend's binned matrix");
  return *bins;
}

// Each batch of the sample costs a pass, which is cheap only if there is one page.
int64_t SampleBatchValues(const MatrixInfo& source, const Paging& paging) {
  constexpr int64_t kMost = 1 << 29;
  if (source.pages == 1) return kSortBatchValues;
  const int64_t share = MemoryShares(paging).sample() / int64_t{sizeof(float)};
  return std::min(
      {kMost, share, source.streamed ? kMost : std::max(kSortBatchValues, source.entries / 8)});
}

// These two give the cuts of the columns of numbers.

Cuts FindCuts(Context context, const MatrixRequest& request, const Census& own,
              const Census& census, int64_t max_bin) {
  DMatrix& source = *request.source;
  const std::vector<Column>& features = source.Info().columns;
  std::vector<int32_t> limits(features.size());
  for (size_t feature = 0; feature < features.size(); ++feature) {
    if (features[feature].categorical) continue;
    limits[feature] = max_bin - (census.columns[feature].missing > 0 ? 1 : 0);
  }

  Cuts lower(features.size());
  std::vector<int32_t> crowded;
  auto distinct = DistinctValues(context, source, own, limits, MemoryShares(request.paging));
  for (int32_t feature = 0; feature < std::ssize(features); ++feature) {
    if (features[feature].categorical) continue;
    if (distinct[feature]) {
      lower[feature] = std::move(*distinct[feature]);
    } else {
      crowded.push_back(feature);
    }
  }
  auto quantiles = Quantiles(context, source, own, crowded, limits,
                             SampleBatchValues(source.Info(), request.paging));
  for (size_t at = 0; at < crowded.size(); ++at) lower[crowded[at]] = std::move(quantiles[at]);
  return lower;
}

Cuts TakeCuts(const DMatrix& from, const std::vector<Column>& features) {
  const std::vector<Column>& theirs = from.Info().columns;
  for (size_t at = 0; at < std::min(theirs.size(), features.size()); ++at) {
    if (theirs[at].categorical == features[at].categorical) continue;
    throw Error("column " + std::to_string(at) +
                " is categorical in only one of the data and its cuts");
  }
  Cuts lower = CutsOf(BinsIn(from));
  lower.resize(features.size());
  return lower;
}

// Gives each category its bin, and each number one, though the sample or the other matrix had none.
Cuts Completed(Cuts lower, const std::vector<Column>& features, const Census& census) {
  for (size_t feature = 0; feature < features.size(); ++feature) {
    std::vector<float>& own = lower[feature];
    if (features[feature].categorical) {
      own.resize(census.columns[feature].categories);
      std::iota(own.begin(), own.end(), 0.0F);
    } else if (census.columns[feature].missing < census.rows || !own.empty()) {
      own.resize(std::max<size_t>(own.size(), 1));
      own[0] = std::numeric_limits<float>::lowest();
    }
  }
  return lower;
}

}  // namespace

BinnedMatrix::BinnedMatrix(Context context, const Options& options, const MatrixRequest& request)
    : bins_(context, request.paging) {
  DMatrix& source = CheckedSource(request);
  info_.rows = request.rows.empty() ? source.Info().rows : std::ssize(request.rows);
  RequireRoomForRows(context, request.paging, info_.rows, std::ssize(source.Info().columns), 1, 1);
  info_.columns = source.Info().columns;
  info_.streamed = true;
  if (request.rows.empty()) {
    context.Timed("cuts", [&] {
      RequireCountable(ShareOfRows(context, info_.rows).total);
      const Census own = TakeCensus(context, source);
      const Census census = OverAllRows(context, own);
      for (const ColumnCensus& column : own.columns) info_.entries += info_.rows - column.missing;
      Cuts lower = request.cuts != nullptr
                       ? TakeCuts(*request.cuts, info_.columns)
                       : FindCuts(context, request, own, census, options.max_bin);
      LayOut(context, source, own, census, Completed(std::move(lower), info_.columns, census),
             bins_);
    });
    context.Timed("bin", [&] { Encode(context, source, bins_); });
  } else {
    const Bins& whole = BinsIn(source);
    info_.entries = CeilDiv(source.Info().entries, whole.rows) * info_.rows;
    context.Timed("bin", [&] { TakeRows(context, whole, request.rows, bins_); });
  }
  info_.pages = decoder_.emplace(context, bins_).pages();
}

}  // namespace graft::tree
