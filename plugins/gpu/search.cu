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
struct Task : Searcher::Request {
  const BinnedColumn* columns;
  const int32_t* order;
  int32_t wave_columns;
  int32_t stored_columns;
  int32_t stored_bins;
  int32_t units;
  uint64_t* keys;        // jobs x stored_bins, if any column needs them
  tree::Tally* tallies;  // jobs x stored_bins x 2, if there are several outputs
  Split* candidates;     // jobs x children x units

  __device__ const tree::Target* Targets(int child) const {
    return targets + (2 * int64_t{blockIdx.y} + child) * rules.targets;
  }
};

template <class Team, bool kPlain>
__device__ Split SearchColumn(const Task& task, const Job& job, int child, int32_t index,
                              const BinnedColumn& column, uint64_t* shared_keys) {
  Split best;
  const int32_t set = job.children[child].features;
  if (task.only_completes || (set >= 0 && !tree::HasBit(task.words + set, column.feature)))
    return best;
  const int64_t place = int64_t{blockIdx.y} * task.stored_bins + column.first_bin;
  tree::ColumnSearch<Team, kPlain> search(task.rules, column, index,
                                          {job.Histogram(child), task.Targets(child)},
                                          task.tallies + 2 * place, best);
  if constexpr (Team::kSize > 1) {
    if (task.rules.Partitions(column)) {
      search.TryPartitions(column.bins <= kSharedKeys ? shared_keys : task.keys + place);
      return best;
    }
  }
  search.TryEachBin();
  return best;
}

// `place` is this thread's column in the order.
template <class Team, bool kPlain>
__device__ void SearchUnit(const Task& task, int32_t unit, int32_t place, uint64_t* shared_keys) {
  const Job& job = task.jobs.items[blockIdx.y];
  const int32_t index = task.order[Min(place, task.stored_columns - 1)];
  const BinnedColumn column = task.columns[index];
  const bool other_open = job.children[1 - job.built()].open;
  const bool wanted = place < task.stored_columns && tree::Admits(task.features, column.feature);
  for (int32_t target = 0; wanted && target < (kPlain ? 1 : task.rules.targets); ++target) {
    const int64_t first = target * task.rules.plane + column.first_bin;
    tree::CompleteColumn<Team>(column, task.Targets(job.built())[target].total, job.spare + first,
                               other_open ? job.inherited + first : nullptr);
  }
  for (int child = 0; child < 2; ++child) {
    if (!job.children[child].open) continue;
    const Split best =
        Wave::Best(wanted ? SearchColumn<Team, kPlain>(task, job, child, index, column, shared_keys)
                          : Split{});
    if (Wave::lane() == 0)
      task.candidates[(2 * int64_t{blockIdx.y} + child) * task.units + unit] = best;
  }
}

template <bool kPlain>
__global__ void __launch_bounds__(kWaves* kWave) SearchUnits(Task task) {
  __shared__ uint64_t keys[kWaves][kSharedKeys];
  const int32_t unit = blockIdx.x * kWaves + threadIdx.x / kWave;
  if (unit < task.wave_columns) {
    SearchUnit<Wave, kPlain>(task, unit, unit, keys[threadIdx.x / kWave]);
  } else if (unit < task.units) {
    const int32_t place = task.wave_columns + (unit - task.wave_columns) * kWave + Wave::lane();
    SearchUnit<tree::Solo, kPlain>(task, unit, place, nullptr);
  }
}

// A wave a child.
__global__ void __launch_bounds__(kWave)
    Choose(Task task, Searcher::Finding* findings, uint32_t* left_bins, int32_t set_words,
           Sums* left_totals) {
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
  const auto bins = [&](int32_t target) {
    return job.Histogram(child) + target * task.rules.plane + column.first_bin;
  };
  __shared__ uint32_t set[tree::WordsFor(tree::kMaxBins)];
  static_assert(kWave == 32, "a wave's vote is a word of the set");
  for (int32_t first = 0; first < column.bins; first += kWave) {
    const int32_t bin = first + Wave::lane();
    const WaveMask left = Ballot(
        bin < column.bins && GoesLeft(best, column, bins(best.lead), task.rules.penalties, bin));
    if (Wave::lane() == 0)
      left_bins[int64_t{blockIdx.x} * set_words + bin / kWave] = set[bin / kWave] = left;
  }
  Wave::Sync();
  for (int32_t target = 0; target < task.rules.targets; ++target) {
    const Sums left = tree::LeftTotal<Wave>(set, column, bins(target));
    if (Wave::lane() == 0) left_totals[int64_t{blockIdx.x} * task.rules.targets + target] = left;
  }
}

}  // namespace

Searcher::Searcher(Context context, const tree::Bins& bins)
    : context_(context),
      bins_(bins),
      order_(context),
      keys_(context),
      tallies_(context),
      candidates_(context),
      findings_(context, 0, GRAFT_PINNED_MEMORY),
      left_bins_(context, 0, GRAFT_PINNED_MEMORY),
      left_totals_(context, 0, GRAFT_PINNED_MEMORY) {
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

void Searcher::Search(const Request& request) {
  const Jobs jobs = request.jobs;
  targets_ = request.rules.targets;
  const auto units =
      static_cast<int32_t>(wave_columns_ + CeilDiv(bins_.stored_columns - wave_columns_, kWave));
  const int64_t children = 2 * jobs.count;
  candidates_.Resize(children * units);
  keys_.Resize(sorts_in_global_memory_ ? int64_t{jobs.count} * bins_.stored_bins : 0);
  findings_.Resize(std::max<int64_t>(children, 2 * kUsualJobs));  // Pinned memory is slow to grow.
  left_bins_.Resize(findings_.size() * set_words_);
  left_totals_.Resize(findings_.size() * targets_);
  tallies_.Resize(targets_ > 1 ? children * bins_.stored_bins : 0);
  const Task task{request,
                  bins_.device_columns.data(),
                  order_.data(),
                  wave_columns_,
                  bins_.stored_columns,
                  bins_.stored_bins,
                  units,
                  keys_.data(),
                  tallies_.data(),
                  candidates_.data()};
  Launch(context_, request.rules.plain() ? SearchUnits<true> : SearchUnits<false>,
         {dim3(CeilDiv(units, kWaves), jobs.count), kWaves * kWave}, task);
  Launch(context_, Choose, {dim3(children), kWave}, task, findings_.data(), left_bins_.data(),
         set_words_, left_totals_.data());
  context_.Wait();
}

std::span<const uint32_t> Searcher::LeftBins(int32_t job, int child) const {
  const Split& split = Found(job, child).split;
  const size_t words = tree::WordsFor(bins_.columns[split.column].bins);
  return {left_bins_.data() + (2 * int64_t{job} + child) * set_words_, words};
}

}  // namespace graft::gpu
