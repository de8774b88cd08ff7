#include "gpu/partition.h"
#include "tree/split.h"

namespace graft::gpu {
namespace {

constexpr int kThreads = 256;
constexpr int kSteps = 8;  // rows in flight for each thread
constexpr int kBlockRows = kThreads * kSteps;
constexpr int kWaves = kThreads / kWave;

using Rows = uint32_t[kSteps];
using Sides = bool[kSteps];

struct BySplit {
  tree::Cells cells;
  const uint32_t* left_bins;

  // Bytes have a way of their own, so that no branch keeps their loads apart.
  __device__ void operator()(const Job& job, const Rows& rows, Sides& left) const {
    const tree::BinnedColumn column = job.column;
    const uint32_t* set = left_bins + job.left_bins;
    if (column.storage == tree::Storage::kBytes) {
#pragma unroll
      for (int step = 0; step < kSteps; ++step)
        left[step] = tree::HasBit(set, cells.ByteBin(column, rows[step]));
      return;
    }
#pragma unroll
    for (int step = 0; step < kSteps; ++step)
      left[step] = tree::HasBit(set, cells.Bin(column, rows[step]));
  }
};

struct ByPaths {
  tree::RowPaths paths;
  int64_t first_row;

  __device__ void operator()(const Job&, const Rows& rows, Sides& left) const {
    for (int step = 0; step < kSteps; ++step) left[step] = paths.WentLeft(first_row + rows[step]);
  }
};

struct BySample {
  tree::Subset sample;
  uint32_t first_row;

  __device__ void operator()(const Job&, const Rows& rows, Sides& left) const {
    for (int step = 0; step < kSteps; ++step) left[step] = sample.Has(first_row + rows[step]);
  }
};

// Each wave takes a run of the block's rows.
template <class Rule>
__global__ void __launch_bounds__(kThreads) DivideBlock(Jobs jobs, Rule goes_left) {
  __shared__ uint32_t wave_lefts[kWaves];
  __shared__ uint32_t starts[2];
  const int32_t block = blockIdx.x;
  Job& job =
      jobs.items[PartitionPoint(1, jobs.count,
                                [&](int32_t at) { return jobs.items[at].first_block <= block; }) -
                 1];
  const uint32_t first = (block - job.first_block) * kBlockRows;
  const uint32_t count = Min<uint32_t>(kBlockRows, job.rows - first);
  const uint32_t wave = threadIdx.x / kWave;
  const uint32_t lane = threadIdx.x % kWave;
  const auto place = [&](int step) { return (wave * kSteps + step) * kWave + lane; };

  Rows rows;  // Those past the end repeat the last.
  Sides left;
#pragma unroll
  for (int step = 0; step < kSteps; ++step)
    rows[step] = job.from[first + Min(place(step), count - 1)];
  goes_left(job, rows, left);

  uint32_t before[kSteps];  // the left rows before this one, in its wave
  uint32_t lefts = 0;
#pragma unroll
  for (int step = 0; step < kSteps; ++step) {
    const WaveMask mask = Ballot(left[step] && place(step) < count);
    before[step] = lefts + CountLanes(mask & ((WaveMask{1} << lane) - 1));
    lefts += CountLanes(mask);
  }
  if (lane == 0) wave_lefts[wave] = lefts;
  __syncthreads();

  uint32_t earlier = 0;
  uint32_t all = 0;
  for (uint32_t other = 0; other < kWaves; ++other) {
    earlier += other < wave ? wave_lefts[other] : 0;
    all += wave_lefts[other];
  }
  if (threadIdx.x == 0) starts[0] = atomicAdd(&job.left_rows, all);
  if (threadIdx.x == kWave)
    starts[1] = job.rows - atomicAdd(&job.rights_placed, count - all) - (count - all);
  uint32_t* to = job.to;
  __syncthreads();
#pragma unroll
  for (int step = 0; step < kSteps; ++step) {
    if (place(step) >= count) return;
    const uint32_t lefts_before = earlier + before[step];
    to[left[step] ? starts[0] + lefts_before : starts[1] + place(step) - lefts_before] = rows[step];
  }
}

template <class Rule>
void Run(Context context, Jobs jobs, Rule goes_left) {
  Launch(context, DivideBlock<Rule>, {dim3(jobs.partition_blocks), kThreads}, jobs, goes_left);
}

}  // namespace

int32_t PlanPartition(std::span<Job> jobs) {
  int32_t blocks = 0;
  for (Job& job : jobs) {
    job.first_block = blocks;
    blocks += static_cast<int32_t>(CeilDiv(job.rows, kBlockRows));
  }
  return blocks;
}

void Divide(Context context, Jobs jobs, tree::Cells cells, const uint32_t* left_bins) {
  Run(context, jobs, BySplit{cells, left_bins});
}

void Divide(Context context, Jobs jobs, tree::RowPaths paths, int64_t first_row) {
  Run(context, jobs, ByPaths{paths, first_row});
}

void Divide(Context context, Jobs jobs, tree::Subset sample, int64_t first_row) {
  Run(context, jobs, BySample{sample, static_cast<uint32_t>(first_row)});
}

}  // namespace graft::gpu
