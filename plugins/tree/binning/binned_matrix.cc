#include "tree/binning/binned_matrix.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <string>

#include "tree/binning/distinct.h"
#include "tree/binning/encode.h"
#include "tree/binning/layout.h"
#include "tree/binning/quantiles.h"
#include "tree/binning/transcribe.h"

namespace graft::tree {
namespace {

DMatrix& CheckedSource(const MatrixRequest& request) {
  constexpr int64_t kMaxRows = std::numeric_limits<uint32_t>::max();
  if (request.source == nullptr) throw Error("\"binned\" is made from a matrix, not from a file");
  const MatrixInfo& info = request.source->Info();
  if (info.rows == 0 || info.columns.empty()) throw Error("there is no data to bin");
  if (info.rows > kMaxRows) {
    throw Error("there are " + std::to_string(info.rows) + " rows, and the limit is " +
                std::to_string(kMaxRows));
  }
  return *request.source;
}

// For each feature, the least value of each bin but the missing one.
std::vector<std::vector<float>> FindCuts(Context context, DMatrix& source, const Census& census,
                                         int64_t max_bin) {
  const std::vector<Column>& features = source.Info().columns;
  std::vector<int32_t> limits(features.size());
  for (size_t feature = 0; feature < features.size(); ++feature) {
    if (features[feature].categorical) continue;
    limits[feature] = max_bin - (census.columns[feature].missing > 0 ? 1 : 0);
  }

  std::vector<std::vector<float>> lower(features.size());
  std::vector<int32_t> crowded;
  auto distinct = DistinctValues(context, source, census, limits);
  for (int32_t feature = 0; feature < std::ssize(features); ++feature) {
    if (features[feature].categorical) {
      lower[feature].resize(census.columns[feature].categories);
      std::iota(lower[feature].begin(), lower[feature].end(), 0.0F);
    } else if (distinct[feature]) {
      lower[feature] = std::move(*distinct[feature]);
    } else {
      crowded.push_back(feature);
    }
  }
  auto quantiles = Quantiles(context, source, census, crowded, limits);
  for (size_t at = 0; at < crowded.size(); ++at) {
    lower[crowded[at]] = std::move(quantiles[at]);
    if (lower[crowded[at]].empty()) lower[crowded[at]].resize(1);  // the sample missed every value
  }
  for (size_t feature = 0; feature < features.size(); ++feature) {
    if (features[feature].categorical || lower[feature].empty()) continue;
    lower[feature][0] = std::numeric_limits<float>::lowest();
  }
  return lower;
}

}  // namespace

BinnedMatrix::BinnedMatrix(Context context, const Options& options, const MatrixRequest& request)
    : context_(context), bins_(context), page_(context) {
  DMatrix& source = CheckedSource(request);
  info_.rows = request.rows.empty() ? source.Info().rows : std::ssize(request.rows);
  info_.columns = source.Info().columns;
  info_.pages = CeilDiv(info_.rows, PageRows());
  if (!request.rows.empty()) {
    const auto* whole = static_cast<const Bins*>(source.Native(Bins::kLayout));
    if (whole == nullptr) throw Error("rows can be taken only from this backend's binned matrix");
    info_.entries = CeilDiv(source.Info().entries, whole->rows) * info_.rows;
    context.Timed("bin", [&] { TakeRows(context, *whole, request.rows, bins_); });
    return;
  }
  context.Timed("cuts", [&] {
    const Census census = TakeCensus(context, source);
    for (const ColumnCensus& column : census.columns) info_.entries += info_.rows - column.missing;
    LayOut(census, info_.columns, FindCuts(context, source, census, options.max_bin), bins_);
  });
  context.Timed("bin", [&] { Encode(context, source, bins_); });
}

Page BinnedMatrix::ReadPage(int64_t index) {
  const int64_t first_row = index * PageRows();
  const int64_t rows = std::min(PageRows(), info_.rows - first_row);
  page_.Resize(rows * std::ssize(info_.columns));
  const View<float> values(page_.data(), rows, std::ssize(info_.columns), context_.device());
  Decode(context_, bins_, first_row, values);
  context_.Wait();
  return DensePage(values, first_row);
}

int64_t BinnedMatrix::PageRows() const {
  constexpr int64_t kPageCells = 1 << 24;
  return CeilDiv(kPageCells, std::ssize(info_.columns));
}

}  // namespace graft::tree
