// The jobs' built rows are laid end to end, and each block takes an equal stretch of them, for one
// band. So the blocks end together, however unevenly the nodes were divided:
//
//   jobs     | 0             | 1 | 2 | 3       |
//   blocks   |        |        |        |      |
#include <algorithm>
#include <vector>

#include "gpu/histogram.h"
#include "gpu/histogram_tables.h"
#include "gpu/wave.h"

namespace graft::gpu {
namespace {

using tree::BinnedColumn;
using tree::Storage;

constexpr int kThreads = kTableThreads;
constexpr int kBlocksPerProcessor = 3;
// A job's flush takes as long as this many rows, so it has as many unreal ones before its own.
constexpr int64_t kFlushRows = 512;
// With fewer rows, flushing a block's sums costs more than sharing the rows saves.
constexpr int64_t kLeastBlockRows = 1024;

// Clears `bins` of each job's spare histogram. The first wave also lays the jobs end to end.
__global__ void __launch_bounds__(kThreads) Prepare(Jobs jobs, int64_t bins, int64_t* work_before) {
  const int64_t bin = int64_t{blockIdx.x} * kThreads + threadIdx.x;
  if (bin < bins) jobs.items[blockIdx.y].spare[bin] = {};
  if (bin >= kWave || blockIdx.y > 0) return;
  if (bin == 0) work_before[0] = 0;
  tree::Sums before;  // in `g`
  for (int32_t first = 0; first < jobs.count; first += kWave) {
    const int32_t job = first + Wave::lane();
    const int64_t rows = job < jobs.count ? jobs.items[job].built_rows() : 0;
    const tree::Sums upto = before + Wave::Scan({rows > 0 ? rows + kFlushRows : 0});
    if (job < jobs.count) work_before[job + 1] = upto.g;
    before = Wave::Last(upto);
  }
}

// What a launch sums. Neighbouring blocks take the same rows and different bands. blockIdx.z is the
// output.
struct Task {
  Jobs jobs;
  const int64_t* work_before;
  tree::Cells cells;
  const BinnedColumn* columns;
  const uint32_t* features;
  int64_t rows;
  int64_t plane;
  const Band* bands = nullptr;
  int32_t band_count = 0;
};

template <class Table, class Width>
__global__ void __launch_bounds__(kThreads, kBlocksPerProcessor) SumBand(Task task, Width width) {
  extern __shared__ __align__(16) uint32_t words[];
  const int64_t* before = task.work_before;
  const int64_t work = before[task.jobs.count];
  const int64_t stretch = Max(CeilDiv(work, gridDim.x / task.band_count), kLeastBlockRows);
  int64_t at = blockIdx.x / task.band_count * stretch;
  const int64_t end = Min(at + stretch, work);
  if (at >= end) return;

  for (int word = threadIdx.x; word < kTableWords / 4; word += kThreads) {
    reinterpret_cast<uint4*>(words)[word] = {};
  }
  const Band band = task.bands[blockIdx.x % task.band_count];
  const Table table{
      {task.cells, task.columns + band.first_column, band.columns, task.features, words}};
  width.pairs += blockIdx.z * task.rows;
  int32_t index =
      PartitionPoint(0, task.jobs.count, [&](int32_t job) { return before[job + 1] <= at; });
  while (at < end) {
    while (before[index + 1] <= at) ++index;
    const int64_t first_row = before[index] + kFlushRows;
    at = Max(at, first_row);
    if (at >= end) return;
    const auto count =
        static_cast<uint32_t>(Min(Min(end, before[index + 1]) - at, int64_t{tree::kNarrowRows}));
    const Job& job = task.jobs.items[index];
    tree::Sums* histogram = job.spare + blockIdx.z * task.plane;
    __syncthreads();
    table.Add(job.to + (job.built() == 0 ? 0 : job.left_rows) + (at - first_row), count, width,
              histogram);
    __syncthreads();
    table.template Flush<Width>(histogram);
    at += count;
  }
}

// The fewest stretches for each of `units` that fill the card's last round of blocks well.
int64_t Stretches(int64_t units, int64_t resident_blocks) {
  for (int64_t room = resident_blocks;; room += resident_blocks) {
    if (8 * (room - room % units) >= 7 * room) return room / units;
  }
}

// How many of these, from the first on, fit a ShortTable.
int32_t FittingShorts(std::span<const BinnedColumn> columns) {
  int32_t count = 0;
  for (int32_t bins = 0; count < std::ssize(columns); ++count) {
    bins += columns[count].bins;
    if (bins > kTableBins) break;
  }
  return count;
}

}  // namespace

HistogramBuilder::HistogramBuilder(Context context, const tree::Bins& bins)
    : context_(context),
      bins_(bins),
      byte_bands_(context),
      short_bands_(context),
      cached_bands_(context),
      work_before_(context),
      processors_(Processors(context)) {
  std::vector<Band> bytes;
  std::vector<Band> shorts;
  std::vector<Band> cached;
  for (const tree::Group& group : bins.groups) {
    const Storage storage = bins.First(group).storage;
    if (storage != Storage::kShorts) {
      (storage == Storage::kBytes ? bytes : cached).push_back({group.first_column, group.columns});
      continue;
    }
    for (int32_t first = group.first_column, end = first + group.columns; first < end;) {
      const int32_t most = std::min(end - first, kRowThreads);
      const int32_t fitting = FittingShorts(std::span(bins.columns).subspan(first, most));
      first += (fitting > 0 ? shorts : cached)
                   .emplace_back(Band{first, fitting > 0 ? fitting : most})
                   .columns;
    }
  }
  byte_bands_.Upload(bytes);
  short_bands_.Upload(shorts);
  cached_bands_.Upload(cached);
}

template <class Width>
void HistogramBuilder::LaunchAll(Jobs jobs, tree::Cells cells, Width width, int32_t targets,
                                 const uint32_t* features) {
  Task task{jobs,       work_before_.data(), cells, bins_.device_columns.data(), features,
            bins_.rows, bins_.stored_bins};
  const auto launch = [&](void (*kernel)(Task, Width), const Buffer<Band>& bands) {
    if (bands.size() == 0) return;
    task.bands = bands.data();
    task.band_count = static_cast<int32_t>(bands.size());
    const int32_t passes = 2 / Width::kFields;
    const int64_t stretches =
        std::min(Stretches(bands.size() * passes * targets, processors_ * kBlocksPerProcessor),
                 CeilDiv(jobs.rows + jobs.count * kFlushRows, kLeastBlockRows));
    Launch(context_, kernel,
           {dim3(stretches * bands.size(), passes, targets), kThreads, 4 * kTableWords}, task,
           width);
  };
  launch(SumBand<ByteTable, Width>, byte_bands_);
  launch(SumBand<ShortTable, Width>, short_bands_);
  launch(SumBand<CachedTable, Width>, cached_bands_);
}

void HistogramBuilder::Add(Jobs jobs, const tree::CellPage& page, bool first_page,
                           std::span<const tree::Gradients> gradients, const uint32_t* features) {
  const auto targets = static_cast<int32_t>(gradients.size());
  const int64_t cleared = first_page ? int64_t{bins_.stored_bins} * targets : 0;
  work_before_.Resize(jobs.count + 1);
  Launch(context_, Prepare, {dim3(cleared / kThreads + 1, first_page ? jobs.count : 1), kThreads},
         jobs, cleared, work_before_.data());
  if (gradients[0].narrow != nullptr) {
    LaunchAll(jobs, page.cells, NarrowWidth{gradients[0].narrow + page.first_row}, targets,
              features);
  } else {
    LaunchAll(jobs, page.cells, WideWidth{gradients[0].wide + page.first_row}, targets, features);
  }
}

}  // namespace graft::gpu
