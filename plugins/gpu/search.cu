#include <algorithm>
#include <numeric>
#include <vector>

#include "gpu/search.h"
#include "gpu/wave.h"

namespace graft::gpu {
namespace {

using tree::BinnedColumn;
using tree::Split;
using tree::Sums;

constexpr int kWaves = 4;         // in a block
constexpr int kThreadBins = 8;    // a column of numbers with no more bins takes one thread
constexpr int kSharedKeys = 512;  // a column with no more categories sorts them in shared memory
constexpr int kUsualJobs = 256;

// A unit is a wave's work: one column, or one for each lane.
struct Task {
  Jobs jobs;
  tree::SearchRules rules;
  const BinnedColumn* columns;
  const int32_t* order;
  int32_t wave_columns;
  int32_t stored_columns;
  int32_t stored_bins;
  int32_t units;
  uint64_t* keys;     // jobs x stored_bins, if any column needs them
  Split* candidates;  // jobs x children x units
};

template <class Team>
__device__ Split SearchColumn(const Task& task, const Job& job, int child, int32_t index,
                              const BinnedColumn& column, uint64_t* shared_keys) {
  Split best;
  if (!job.children[child].filter.InNode(column.feature)) return best;
  tree::ColumnSearch<Team> search(task.rules, column, index,
                                  job.Histogram(child) + column.first_bin,
                                  job.children[child].total, best);
  if constexpr (Team::kSize > 1) {
    if (task.rules.Partitions(column)) {
      search.TryPartitions(column.bins <= kSharedKeys
                               ? shared_keys
                               : task.keys + int64_t{blockIdx.y} * task.stored_bins +
                                     column.first_bin);
      return best;
    }
  }
  search.TryEachBin();
  return best;
}

// `place` is this thread's column in the order.
template <class Team>
__device__ void SearchUnit(const Task& task, int32_t unit, int32_t place, uint64_t* shared_keys) {
  const Job& job = task.jobs.items[blockIdx.y];
  const int32_t index = task.order[Min(place, task.stored_columns - 1)];
  const BinnedColumn column = task.columns[index];
  const Job::Child& built = job.children[job.built()];
  const Job::Child& other = job.children[1 - job.built()];
  const bool wanted =
      place < task.stored_columns && (built.open ? built : other).filter.InTree(column.feature);
  if (wanted) {
    tree::CompleteColumn<Team>(column, built.total, job.spare + column.first_bin,
                               other.open ? job.inherited + column.first_bin : nullptr);
  }
  for (int child = 0; child < 2; ++child) {
    if (!job.children[child].open) continue;
    const Split best = Wave::Best(
        wanted ? SearchColumn<Team>(task, job, child, index, column, shared_keys) : Split{});
    if (Wave::lane() == 0)
      task.candidates[(2 * int64_t{blockIdx.y} + child) * task.units + unit] = best;
  }
}

__global__ void __launch_bounds__(kWaves* kWave) SearchUnits(Task task) {
  __shared__ uint64_t keys[kWaves][kSharedKeys];
  const int32_t unit = blockIdx.x * kWaves + threadIdx.x / kWave;
  if (unit < task.wave_columns) {
    SearchUnit<Wave>(task, unit, unit, keys[threadIdx.x / kWave]);
  } else if (unit < task.units) {
    const int32_t place = task.wave_columns + (unit - task.wave_columns) * kWave + Wave::lane();
    SearchUnit<tree::Solo>(task, unit, place, nullptr);
  }
}

// A wave a child.
__global__ void __launch_bounds__(kWave)
    Choose(Task task, Searcher::Finding* findings, uint32_t* left_bins, int32_t set_words) {
  const Job& job = task.jobs.items[blockIdx.x / 2];
  const int child = blockIdx.x % 2;
  Split best;
  for (int32_t unit = Wave::lane(); job.children[child].open && unit < task.units; unit += kWave) {
    best.KeepBetter(task.candidates[int64_t{blockIdx.x} * task.units + unit]);
  }
  best = Wave::Best(best);
  if (Wave::lane() == 0) findings[blockIdx.x] = {best, job.left_rows};
  if (best.score == 0) return;

  const BinnedColumn column = task.columns[best.column];
  const Sums* bins = job.Histogram(child) + column.first_bin;
  for (int32_t first = 0; first < column.bins; first += kWave) {
    const int32_t bin = first + Wave::lane();
    const WaveMask left =
        Ballot(bin < column.bins && GoesLeft(best, column, bins, task.rules.penalties, bin));
    if (bin % 32 == 0 && bin < column.bins) {
      left_bins[int64_t{blockIdx.x} * set_words + bin / 32] =
          static_cast<uint32_t>(left >> Wave::lane());
    }
  }
}

}  // namespace

Searcher::Searcher(Context context, const tree::Bins& bins)
    : context_(context),
      bins_(bins),
      order_(context),
      keys_(context),
      candidates_(context),
      findings_(context, 0, GRAFT_PINNED_MEMORY),
      left_bins_(context, 0, GRAFT_PINNED_MEMORY) {
  std::vector<int32_t> order(bins.stored_columns);
  std::iota(order.begin(), order.end(), 0);
  const auto small = std::stable_partition(order.begin(), order.end(), [&](int32_t index) {
    return bins.columns[index].categorical || bins.columns[index].bins > kThreadBins;
  });
  wave_columns_ = static_cast<int32_t>(small - order.begin());
  order_.Upload(order);
  for (const BinnedColumn& column : bins.columns) {
    set_words_ = std::max(set_words_, tree::WordsFor(column.bins));
    sorts_in_global_memory_ |= column.categorical && column.bins > kSharedKeys;
  }
}

void Searcher::Search(Jobs jobs, const tree::SearchRules& rules) {
  const auto units =
      static_cast<int32_t>(wave_columns_ + CeilDiv(bins_.stored_columns - wave_columns_, kWave));
  const int64_t children = 2 * jobs.count;
  candidates_.Resize(children * units);
  keys_.Resize(sorts_in_global_memory_ ? int64_t{jobs.count} * bins_.stored_bins : 0);
  findings_.Resize(std::max<int64_t>(children, 2 * kUsualJobs));  // Pinned memory is slow to grow.
  left_bins_.Resize(findings_.size() * set_words_);
  const Task task{jobs,
                  rules,
                  bins_.device_columns.data(),
                  order_.data(),
                  wave_columns_,
                  bins_.stored_columns,
                  bins_.stored_bins,
                  units,
                  keys_.data(),
                  candidates_.data()};
  Launch(context_, SearchUnits, {dim3(CeilDiv(units, kWaves), jobs.count), kWaves * kWave}, task);
  Launch(context_, Choose, {dim3(children), kWave}, task, findings_.data(), left_bins_.data(),
         set_words_);
  context_.Wait();
}

std::span<const uint32_t> Searcher::LeftBins(int32_t job, int child) const {
  const Split& split = Found(job, child).split;
  const size_t words = split.score > 0 ? tree::WordsFor(bins_.columns[split.column].bins) : 0;
  return {left_bins_.data() + (2 * int64_t{job} + child) * set_words_, words};
}

}  // namespace graft::gpu
