#include "tree/binning/regroup.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "graft/sdk/sum.h"
#include "tree/binning/layout.h"
#include "tree/binning/source.h"
#include "tree/binning/transcribe.h"
#include "tree/sums.h"

namespace graft::tree {
namespace {

struct Weighing {
  int64_t total = 0;
  int64_t changed = 0;
  GRAFT_HD void Merge(const Weighing& other) {
    total += other.total;
    changed += other.changed;
  }
};

// One that is not finite counts as zero here, and is reported when the tree is grown.
GRAFT_HD float RowHessian(View<const float> hessians, int64_t row) {
  float sum = 0;
  for (int64_t k = 0; k < hessians.columns(); ++k) sum += hessians.Column(k)[row];
  return sum <= kLargest && sum > 0 ? sum : 0;
}

Weighing WeighRows(Context context, View<const float> hessians, int64_t* weights) {
  const auto largest = ReduceAll<Magnitude>(context, hessians.rows(), [=] GRAFT_HD(int64_t row) {
    return Magnitude{ieee::Exponent(RowHessian(hessians, row))};
  });
  const Scale scale =
      Scale::Fit(0, largest.exponent, WideBits(ShareOfRows(context, hessians.rows()).total));
  return ReduceAll<Weighing>(context, hessians.rows(), [=] GRAFT_HD(int64_t row) {
    const int64_t former = weights[row];
    weights[row] = scale.Round(0, RowHessian(hessians, row)).h;
    return Weighing{weights[row], weights[row] != former ? 1 : 0};
  });
}

std::vector<int64_t> WeighBins(Context context, const Bins& bins, std::span<const int32_t> columns,
                               const int64_t* weights) {
  const Buffer<int64_t> sums = Filled(context, bins.stored_bins, int64_t{0});
  CellReader reader(context, bins);
  for (const int64_t index : reader.NextPass()) {
    const CellPage page = reader.Read(index);
    SumByBin(context, bins, page, columns, weights + page.first_row, sums.data());
  }
  return sums.Download();
}

// Ranks may store their columns in different orders, so they go by feature.
void AddOtherRanks(Context context, const Bins& bins, std::vector<int32_t> columns,
                   std::vector<int64_t>& sums) {
  std::ranges::sort(columns, {}, [&](int32_t index) { return bins.columns[index].feature; });
  std::vector<int64_t> listed;
  for (const int32_t index : columns) {
    const auto first = sums.begin() + bins.columns[index].first_bin;
    listed.insert(listed.end(), first, first + bins.columns[index].bins);
  }
  context.SumOverRanks(listed.data(), std::ssize(listed));
  for (auto next = listed.begin(); const int32_t index : columns) {
    const BinnedColumn& column = bins.columns[index];
    next = std::ranges::copy_n(next, column.bins, sums.begin() + column.first_bin).in;
  }
}

// The first bin of each of `count` groups. A group takes one bin, and then each that leaves it
// nearer to an equal share of what is left, while there are bins enough for the groups to come.
std::vector<int32_t> EqualShares(std::span<const int64_t> weights, int32_t count) {
  int64_t left = std::accumulate(weights.begin(), weights.end(), int64_t{0});
  std::vector<int32_t> starts;
  for (int32_t bin = 0; count > 0; --count) {
    starts.push_back(bin);
    int64_t held = weights[bin++];
    while (std::ssize(weights) - bin >= count && held + weights[bin] / 2 < left / count)
      held += weights[bin++];
    left -= held;
  }
  return starts;
}

}  // namespace

bool Regrouper::Weigh(const Bins& fine, View<const float> hessians) {
  if (std::ranges::none_of(fine.columns,
                           [&](const BinnedColumn& column) { return Merges(column); }))
    return false;
  if (hessians.rows() != fine.rows) throw Error("there must be a Hessian for each row");
  if (weights_.size() == 0) weights_ = Filled(context_, fine.rows, int64_t{-1});
  const Weighing weighing = WeighRows(context_, hessians, weights_.data());
  total_ = weighing.total;
  return weighing.changed > 0;
}

const Bins* Regrouper::Regroup(const Bins& fine) {
  if (weights_.size() == 0) return nullptr;
  std::vector<int32_t> merged;
  for (int32_t index = 0; index < fine.stored_columns; ++index) {
    if (Merges(fine.columns[index])) merged.push_back(index);
  }
  std::vector<int64_t> sums = WeighBins(context_, fine, merged, weights_.data());
  if (context_.shares_rows()) AddOtherRanks(context_, fine, merged, sums);

  std::vector<uint16_t> new_bins(fine.lower.size());
  std::vector<std::vector<float>> lower(fine.columns.size());
  std::vector<BinnedColumn> columns = fine.columns;
  context_.ParallelBlocks(std::ssize(columns), 16, [&](int64_t begin, int64_t end, int) {
    for (BinnedColumn& column : std::span(columns).subspan(begin, end - begin)) {
      std::vector<int32_t> starts(column.value_bins());
      std::iota(starts.begin(), starts.end(), 0);
      if (Merges(column)) {
        const std::span<int64_t> own(&sums[column.first_bin], column.bins);
        if (column.default_bin < column.bins)
          own[column.default_bin] += total_ - std::accumulate(own.begin(), own.end(), int64_t{0});
        starts =
            EqualShares(own.first(column.value_bins()), max_bin_ - (column.has_missing ? 1 : 0));
      }
      for (const int32_t start : starts)
        lower[column.feature].push_back(fine.lower[column.first_bin + start]);
      if (column.has_missing) starts.push_back(column.value_bins());
      for (int32_t bin = 0, groups = 0; bin < column.bins; ++bin) {
        if (groups < std::ssize(starts) && starts[groups] == bin) ++groups;
        new_bins[column.first_bin + bin] = static_cast<uint16_t>(groups - 1);
      }
      column.default_bin = column.default_bin < column.bins
                               ? new_bins[column.first_bin + column.default_bin]
                               : static_cast<int32_t>(starts.size());
      column.bins = static_cast<int32_t>(starts.size());
    }
  });

  if (!coarse_) coarse_.emplace(context_, fine.paging);
  LayOutLike(fine, fine.rows, std::move(columns), lower, *coarse_);
  Transcribe(context_, fine, {}, new_bins, *coarse_);
  return &*coarse_;
}

}  // namespace graft::tree
