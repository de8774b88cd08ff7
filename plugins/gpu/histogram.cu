#include <algorithm>

#include "gpu/atomics.h"
#include "gpu/histogram.h"
#include "tree/bit_set.h"

namespace graft::gpu {
namespace {

using tree::BinnedColumn;
using tree::Storage;
using tree::Sums;

constexpr int kThreads = 512;
constexpr int kBlocksPerProcessor = 3;
// With fewer rows, clearing and flushing a block's sums costs more than sharing the rows saves.
constexpr uint32_t kLeastBlockRows = 1024;

// A block keeps two 32-bit words for each bin, in shared memory. A width says what is in them.

// The gradient and the Hessian.
struct NarrowWidth {
  static constexpr int kFields = 2;  // that one block sums
  using Term = tree::Narrow;
  const tree::Narrow* pairs;

  __device__ Term Load(uint32_t row) const { return pairs[row]; }
  __device__ static void Add(uint32_t& first, uint32_t& second, Term term) {
    atomicAdd(&first, static_cast<uint32_t>(term.g));
    atomicAdd(&second, static_cast<uint32_t>(term.h));
  }
  __device__ static void Add(Sums& sums, Term term) {
    AddGlobal(sums.g, term.g);
    AddGlobal(sums.h, term.h);
  }
  __device__ static void Flush(const uint32_t& first, const uint32_t& second, int field,
                               Sums& sums) {
    AddGlobal(field == 0 ? sums.g : sums.h, static_cast<int32_t>(field == 0 ? first : second));
  }
};

// The two halves of the gradient, or of the Hessian, as blockIdx.y says.
struct WideWidth {
  static constexpr int kFields = 1;
  using Term = int64_t;
  const Sums* pairs;

  __device__ static auto& Field(auto& sums) { return blockIdx.y == 0 ? sums.g : sums.h; }
  __device__ Term Load(uint32_t row) const { return Field(pairs[row]); }
  __device__ static void Add(uint32_t& first, uint32_t& second, Term term) {
    AddShared(first, second, term);
  }
  __device__ static void Add(Sums& sums, Term term) { AddGlobal(Field(sums), term); }
  __device__ static void Flush(const uint32_t& first, const uint32_t& second, int, Sums& sums) {
    AddGlobal(Field(sums), Join(first, second));
  }
};

// What a launch sums. Neighbouring blocks take the same rows and different groups. blockIdx.z is
// the output.
struct Task {
  Jobs jobs;
  tree::Cells cells;
  const BinnedColumn* columns;
  const tree::Group* groups;
  int32_t group_count;
  const uint32_t* features;
  int64_t rows;
  int64_t plane;
};

// What this block sums.
struct Share {
  tree::Group group;
  const BinnedColumn* columns;  // the group's
  const uint32_t* rows;
  uint32_t count;
  Sums* histogram;

  __device__ explicit Share(const Task& task)
      : group(task.groups[blockIdx.x % task.group_count]),
        columns(task.columns + group.first_column) {
    const int32_t block = blockIdx.x / task.group_count;
    const Job& job = task.jobs.Owning<&Job::histogram_blocks>(block);
    const int64_t all = job.built() == 0 ? job.left_rows : job.rows - job.left_rows;
    const int64_t each = Max<int64_t>(CeilDiv(all, job.histogram_blocks.count), kLeastBlockRows);
    const int64_t first = Min(all, (block - job.histogram_blocks.first) * each);
    rows = job.to + (job.built() == 0 ? 0 : job.left_rows) + first;
    count = static_cast<uint32_t>(Min(each, all - first));
    histogram = job.spare + blockIdx.z * task.plane;
  }
};

__device__ void ClearShared(uint32_t* words, int count, uint32_t value) {
  for (int at = threadIdx.x; at < count / 4; at += kThreads) {
    reinterpret_cast<uint4*>(words)[at] = {value, value, value, value};
  }
}

// A thread loads a word of four bins. The sums of slot s are all in bank s, and 32 neighbouring
// threads are on 32 different slots at each step, so no two conflict, whatever the data. Eight
// threads span the slots, and four such teams take the bytes of their words in different orders.
// A narrower tile repeats across the slots.
constexpr int kSlots = tree::kByteTileColumns;
constexpr int kTileWords = kSlots * tree::kByteBins;
static_assert(2 * kTileWords * sizeof(uint32_t) <= kSharedBytes);

template <class Width>
__global__ void __launch_bounds__(kThreads, kBlocksPerProcessor)
    SumByteTile(Task task, Width width) {
  constexpr int kInFlight = 4;
  extern __shared__ __align__(16) uint32_t sums[];
  const Share share(task);
  if (share.count == 0) return;
  width.pairs += blockIdx.z * task.rows;
  ClearShared(sums, 2 * kTileWords, 0);
  __syncthreads();

  const uint32_t row_words = share.columns[0].stride / 4;
  const uint32_t word = threadIdx.x % row_words;
  const uint32_t rows_at_once = kThreads / row_words;
  const auto* tile = reinterpret_cast<const uint32_t*>(task.cells.tiles + share.columns[0].offset);
  const uint32_t end = 4 * word < share.group.columns ? share.count : 0;
  for (uint32_t first = threadIdx.x / row_words; first < end; first += kInFlight * rows_at_once) {
    uint32_t bins[kInFlight];
    typename Width::Term terms[kInFlight];
#pragma unroll
    for (int step = 0; step < kInFlight; ++step) {
      const uint32_t row = share.rows[Min(first + step * rows_at_once, end - 1)];
      bins[step] = tile[int64_t{row} * row_words + word];
      terms[step] = width.Load(row);
    }
#pragma unroll
    for (int step = 0; step < kInFlight; ++step) {
      if (first + step * rows_at_once >= end) break;
#pragma unroll
      for (uint32_t turn = 0; turn < 4; ++turn) {
        const uint32_t byte = (turn + threadIdx.x / 8) % 4;
        const uint32_t at = (bins[step] >> 8 * byte & 0xff) * kSlots + threadIdx.x % 8 * 4 + byte;
        Width::Add(sums[at], sums[kTileWords + at], terms[step]);
      }
    }
  }
  __syncthreads();

  // Four threads flush neighbouring sums of one slot, which share a sector of global memory.
  const int slot = threadIdx.x / 4 % kSlots;
  const int place = slot % (4 * row_words);
  if (place >= share.group.columns || !tree::Admits(task.features, share.columns[place].feature))
    return;
  Sums* bins = share.histogram + share.columns[place].first_bin;
  const int items = share.columns[place].bins * Width::kFields;
  for (int item = threadIdx.x / (4 * kSlots) * 4 + threadIdx.x % 4; item < items;
       item += kThreads / kSlots) {
    const int bin = item / Width::kFields;
    Width::Flush(sums[bin * kSlots + slot], sums[kTileWords + bin * kSlots + slot],
                 item % Width::kFields, bins[bin]);
  }
}

// For groups with too many bins for shared memory. It holds a cache, in which each line belongs to
// the first bin that asks for it: most likely a frequent one. The others go to global memory.
constexpr int kLines = 4096;
constexpr uint32_t kUnclaimed = ~0U;

template <class Width, Storage kStorage>
__global__ void __launch_bounds__(kThreads, kBlocksPerProcessor)
    SumThroughCache(Task task, Width width) {
  constexpr int kRowThreads = tree::kShortTileColumns;
  extern __shared__ __align__(16) uint32_t sums[];
  uint32_t* owners = sums + 2 * kLines;
  const Share share(task);
  if (share.count == 0) return;
  width.pairs += blockIdx.z * task.rows;
  ClearShared(sums, 2 * kLines, 0);
  ClearShared(owners, kLines, kUnclaimed);
  __syncthreads();

  const int lane = threadIdx.x % kRowThreads;
  for (uint32_t at = threadIdx.x / kRowThreads; at < share.count; at += kThreads / kRowThreads) {
    const uint32_t row = share.rows[at];
    const typename Width::Term term = width.Load(row);
    const auto add = [&](uint32_t bin) {
      const uint32_t line = bin % kLines;
      uint32_t owner = static_cast<volatile uint32_t*>(owners)[line];
      if (owner == kUnclaimed) owner = atomicCAS(&owners[line], kUnclaimed, bin);
      if (owner == bin || owner == kUnclaimed) {
        Width::Add(sums[line], sums[kLines + line], term);
      } else {
        Width::Add(share.histogram[bin], term);
      }
    };
    if constexpr (kStorage == Storage::kSparse) {
      const int64_t end = task.cells.row_starts[row + int64_t{1}];
      for (int64_t entry = task.cells.row_starts[row] + lane; entry < end; entry += kRowThreads) {
        add(task.cells.entries[entry]);
      }
    } else if (lane < share.group.columns) {
      add(share.columns[lane].first_bin + task.cells.Bin(share.columns[lane], row));
    }
  }
  __syncthreads();

  for (int item = threadIdx.x; item < kLines * Width::kFields; item += kThreads) {
    const int line = item / Width::kFields;
    if (owners[line] == kUnclaimed) continue;
    Width::Flush(sums[line], sums[kLines + line], item % Width::kFields,
                 share.histogram[owners[line]]);
  }
}

__global__ void ClearSpares(Jobs jobs, int64_t bins) {
  const int64_t bin = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (bin < bins) jobs.items[blockIdx.y].spare[bin] = {};
}

}  // namespace

HistogramBuilder::HistogramBuilder(Context context, const tree::Bins& bins)
    : context_(context),
      bins_(bins),
      groups_(context, bins.groups),
      processors_(Processors(context)) {
  for (const tree::Group& group : bins.groups) {
    byte_tiles_ += bins.First(group).storage == Storage::kBytes ? 1 : 0;
    short_tiles_ += bins.First(group).storage == Storage::kShorts ? 1 : 0;
  }
}

// The host does not yet know how many rows the built child has, only that on the first page it is
// at most half, unless other ranks have a say.
int32_t HistogramBuilder::Plan(std::span<Job> jobs,
                               std::span<const tree::Gradients> gradients) const {
  const auto most_rows = [&](const Job& job) -> int64_t {
    if (job.inherited == nullptr) return job.left_rows;
    return job.leader == nullptr && !context_.shares_rows() ? job.rows / 2 : job.rows;
  };
  int64_t work = 0;
  for (const Job& job : jobs) work += most_rows(job) * groups_.size() * std::ssize(gradients);
  if (gradients[0].narrow == nullptr) work *= 2;
  const int64_t block_rows = std::clamp<int64_t>(CeilDiv(work, processors_ * kBlocksPerProcessor),
                                                 kLeastBlockRows, tree::kNarrowRows);
  int32_t blocks = 0;
  for (Job& job : jobs) {
    job.histogram_blocks = {blocks, static_cast<int32_t>(CeilDiv(most_rows(job), block_rows))};
    blocks += job.histogram_blocks.count;
  }
  return blocks;
}

template <class Width>
void HistogramBuilder::LaunchAll(Jobs jobs, tree::Cells cells, Width width, int32_t targets,
                                 const uint32_t* features) {
  Task task{jobs,
            cells,
            bins_.device_columns.data(),
            groups_.data(),
            0,
            features,
            bins_.rows,
            bins_.stored_bins};
  const auto launch = [&](void (*kernel)(Task, Width), int32_t groups, int shared_words) {
    task.group_count = groups;
    const Grid grid{dim3(jobs.histogram_blocks * groups, 2 / Width::kFields, targets), kThreads,
                    4 * shared_words};
    Launch(context_, kernel, grid, task, width);
    task.groups += groups;
  };
  launch(SumByteTile<Width>, byte_tiles_, 2 * kTileWords);
  launch(SumThroughCache<Width, Storage::kShorts>, short_tiles_, 3 * kLines);
  launch(SumThroughCache<Width, Storage::kSparse>, groups_.size() - byte_tiles_ - short_tiles_,
         3 * kLines);
}

void HistogramBuilder::Clear(Jobs jobs, int64_t targets) {
  const int64_t bins = bins_.stored_bins * targets;
  Launch(context_, ClearSpares, {dim3(CeilDiv(bins, kThreads), jobs.count), kThreads}, jobs, bins);
}

void HistogramBuilder::Add(Jobs jobs, const tree::CellPage& page,
                           std::span<const tree::Gradients> gradients, const uint32_t* features) {
  const auto targets = static_cast<int32_t>(gradients.size());
  if (gradients[0].narrow != nullptr) {
    LaunchAll(jobs, page.cells, NarrowWidth{gradients[0].narrow + page.first_row}, targets,
              features);
  } else {
    LaunchAll(jobs, page.cells, WideWidth{gradients[0].wide + page.first_row}, targets, features);
  }
}

}  // namespace graft::gpu
