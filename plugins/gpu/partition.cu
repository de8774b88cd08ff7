#include "gpu/partition.h"
#include "tree/split.h"

namespace graft::gpu {
namespace {

constexpr int kThreads = 256;
constexpr int kSteps = 8;  // rows in flight for each thread
constexpr int kBlockRows = kThreads * kSteps;
constexpr int kBlockMasks = kBlockRows / kWave;

struct BySplit {
  tree::Cells cells;
  const uint32_t* left_bins;

  __device__ bool operator()(const Job& job, uint32_t row) const {
    return tree::HasBit(left_bins + job.left_bins, cells.Bin(job.column, row));
  }
};

struct ByPaths {
  tree::RowPaths paths;
  int64_t first_row;

  __device__ bool operator()(const Job&, uint32_t row) const {
    return paths.WentLeft(first_row + row);
  }
};

struct BySample {
  tree::Subset sample;
  uint32_t first_row;

  __device__ bool operator()(const Job&, uint32_t row) const { return sample.Has(first_row + row); }
};

// This block's share of its job's rows.
struct Share {
  const Job& job;
  uint32_t first;
  uint32_t count;
  uint32_t rows[kSteps];  // this thread's. Those past the end repeat the last

  __device__ explicit Share(Jobs jobs)
      : job(jobs.Owning<&Job::partition_blocks>(blockIdx.x)),
        first((blockIdx.x - job.partition_blocks.first) * kBlockRows),
        count(Min<uint32_t>(kBlockRows, job.rows - first)) {
#pragma unroll
    for (int step = 0; step < kSteps; ++step)
      rows[step] = job.from[first + Min(Place(step), count - 1)];
  }

  __device__ static uint32_t Place(int step) { return step * kThreads + threadIdx.x; }
};

template <class Rule>
__global__ void __launch_bounds__(kThreads)
    Mark(Jobs jobs, Rule goes_left, WaveMask* __restrict__ marks, uint32_t* __restrict__ lefts) {
  __shared__ uint32_t total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  const Share share(jobs);
  bool left[kSteps];
#pragma unroll
  for (int step = 0; step < kSteps; ++step) left[step] = goes_left(share.job, share.rows[step]);
  uint32_t count = 0;
#pragma unroll
  for (int step = 0; step < kSteps; ++step) {
    const uint32_t place = Share::Place(step);
    const WaveMask mask = Ballot(left[step] && place < share.count);
    if (place % kWave == 0) marks[int64_t{blockIdx.x} * kBlockMasks + place / kWave] = mask;
    count += CountLanes(mask);
  }
  if (threadIdx.x % kWave == 0) atomicAdd(&total, count);
  __syncthreads();
  if (threadIdx.x == 0) lefts[blockIdx.x] = total;
}

// The sum of `value` over the block's earlier threads.
__device__ uint32_t SumBefore(uint32_t value) {
  __shared__ uint32_t wave_totals[kThreads / kWave];
  const int lane = threadIdx.x % kWave;
  uint32_t sum = value;
  for (int distance = 1; distance < kWave; distance *= 2) {
    const uint32_t earlier = Shuffle(sum, Max(lane - distance, 0));
    if (lane >= distance) sum += earlier;
  }
  if (lane == kWave - 1) wave_totals[threadIdx.x / kWave] = sum;
  __syncthreads();
  for (int wave = 0; wave < threadIdx.x / kWave; ++wave) sum += wave_totals[wave];
  return sum - value;
}

// A block a job.
__global__ void __launch_bounds__(kThreads) Count(Jobs jobs, uint32_t* lefts) {
  Job& job = jobs.items[blockIdx.x];
  const BlockRange blocks = job.partition_blocks;
  const auto each = static_cast<int32_t>(CeilDiv(blocks.count, kThreads));
  const int32_t begin = blocks.first + Min<int32_t>(threadIdx.x * each, blocks.count);
  const int32_t end = Min(begin + each, blocks.first + blocks.count);
  uint32_t sum = 0;
  for (int32_t block = begin; block < end; ++block) sum += lefts[block];
  sum = SumBefore(sum);
  for (int32_t block = begin; block < end; ++block) {
    const uint32_t own = lefts[block];
    lefts[block] = sum;
    sum += own;
  }
  if (threadIdx.x == kThreads - 1) job.left_rows = sum;
}

__global__ void __launch_bounds__(kThreads)
    Move(Jobs jobs, const WaveMask* marks, const uint32_t* lefts) {
  __shared__ WaveMask masks[kBlockMasks];
  __shared__ uint32_t lefts_before[kBlockMasks];
  const Share share(jobs);
  uint32_t* to = share.job.to;
  const uint32_t left_rows = share.job.left_rows;
  const bool keeper = threadIdx.x < kBlockMasks;
  const WaveMask own = keeper ? marks[int64_t{blockIdx.x} * kBlockMasks + threadIdx.x] : 0;
  const uint32_t sum = lefts[blockIdx.x] + SumBefore(CountLanes(own));
  if (keeper) {
    masks[threadIdx.x] = own;
    lefts_before[threadIdx.x] = sum;
  }
  __syncthreads();
  const WaveMask lane = WaveMask{1} << threadIdx.x % kWave;
#pragma unroll
  for (int step = 0; step < kSteps; ++step) {
    const uint32_t place = Share::Place(step);
    if (place >= share.count) return;
    const WaveMask mask = masks[place / kWave];
    const uint32_t before = lefts_before[place / kWave] + CountLanes(mask & (lane - 1));
    to[(mask & lane) != 0 ? before : left_rows + (share.first + place - before)] = share.rows[step];
  }
}

}  // namespace

int32_t Partitioner::Plan(std::span<Job> jobs) {
  int32_t blocks = 0;
  for (Job& job : jobs) {
    job.partition_blocks = {blocks, static_cast<int32_t>(CeilDiv(job.rows, kBlockRows))};
    blocks += job.partition_blocks.count;
  }
  return blocks;
}

template <class Rule>
void Partitioner::Run(Jobs jobs, Rule goes_left) {
  lefts_.Resize(jobs.partition_blocks);
  marks_.Resize(lefts_.size() * kBlockMasks);
  const Grid grid{dim3(lefts_.size()), kThreads};
  Launch(context_, Mark<Rule>, grid, jobs, goes_left, marks_.data(), lefts_.data());
  Launch(context_, Count, {dim3(jobs.count), kThreads}, jobs, lefts_.data());
  Launch(context_, Move, grid, jobs, marks_.data(), lefts_.data());
}

void Partitioner::Divide(Jobs jobs, tree::Cells cells, const uint32_t* left_bins) {
  Run(jobs, BySplit{cells, left_bins});
}

void Partitioner::Divide(Jobs jobs, tree::RowPaths paths, int64_t first_row) {
  Run(jobs, ByPaths{paths, first_row});
}

void Partitioner::Divide(Jobs jobs, tree::Subset sample, int64_t first_row) {
  Run(jobs, BySample{sample, static_cast<uint32_t>(first_row)});
}

}  // namespace graft::gpu
