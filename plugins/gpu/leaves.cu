#include "gpu/atomics.h"
#include "gpu/job.h"
#include "gpu/leaves.h"

namespace graft::gpu {
namespace {

using tree::Sums;

constexpr int kThreads = 512;
constexpr int kBlocksPerProcessor = 4;
constexpr int32_t kSharedNodes = 2048;  // Later nodes have few rows each, and add in global memory.

struct Walk {
  tree::Cells cells;
  const tree::BinnedColumn* columns;
  const Route* routes;
  const uint32_t* left_bins;

  __device__ int32_t LeafOf(int64_t row) const {
    for (int32_t node = 0;;) {
      const auto route = BitCast<Route>(reinterpret_cast<const uint4*>(routes)[node]);
      if (route.left < 0) return node;
      const int32_t bin = route.stride != 0 ? cells.tiles[route.place + row * route.stride]
                                            : cells.Bin(columns[route.place], row);
      node = route.left + (tree::HasBit(left_bins + route.left_bins, bin) ? 0 : 1);
    }
  }
};

__global__ void __launch_bounds__(kThreads, kBlocksPerProcessor)
    FindLeaves(Walk walk, tree::Gradients gradients, int64_t first_row, int64_t end_row,
               int32_t shared_nodes, bool found, int32_t* leaf_of_row, Sums* sums) {
  extern __shared__ uint32_t halves[];  // g's low and high, and h's, x nodes
  const auto half = [&](int which, int32_t node) -> uint32_t& {
    return halves[which * shared_nodes + node];
  };
  for (int32_t at = threadIdx.x; at < 4 * shared_nodes; at += kThreads) halves[at] = 0;
  __syncthreads();
  for (int64_t row = first_row + int64_t{blockIdx.x} * kThreads + threadIdx.x; row < end_row;
       row += int64_t{gridDim.x} * kThreads) {
    const Sums term = gradients.ForLeaf(row);
    const int32_t leaf =
        found ? leaf_of_row[row] : (leaf_of_row[row] = walk.LeafOf(row - first_row));
    if (!gradients.sample.Has(static_cast<uint32_t>(row))) continue;
    if (leaf < shared_nodes) {
      AddShared(half(0, leaf), half(1, leaf), term.g);
      AddShared(half(2, leaf), half(3, leaf), term.h);
    } else {
      AddGlobal(sums[leaf].g, term.g);
      AddGlobal(sums[leaf].h, term.h);
    }
  }
  __syncthreads();
  for (int32_t node = threadIdx.x; node < shared_nodes; node += kThreads) {
    AddGlobal(sums[node].g, Join(half(0, node), half(1, node)));
    AddGlobal(sums[node].h, Join(half(2, node), half(3, node)));
  }
}

}  // namespace

LeafFinder::LeafFinder(Context context, const tree::Bins& bins, tree::CellReader& reader)
    : context_(context),
      bins_(bins),
      reader_(reader),
      processors_(Processors(context)),
      routes_(context),
      left_bins_(context),
      sums_(context),
      leaf_of_row_(context, bins.rows),
      values_(context) {}

void LeafFinder::UploadRoutes(const tree::Nodes& nodes) {
  std::vector<Route> routes;
  std::vector<uint32_t> left_bins;
  for (const tree::GrowingNode& node : nodes) {
    Route& route =
        routes.emplace_back(Route{0, 0, node.left, static_cast<int32_t>(left_bins.size())});
    if (node.left < 0) continue;
    const tree::BinnedColumn& column = bins_.columns[node.split.column];
    const bool bytes = column.storage == tree::Storage::kBytes && !column.bundled;
    route.place = bytes ? column.offset : node.split.column;
    route.stride = bytes ? column.stride : 0;
    left_bins.insert(left_bins.end(), node.left_bins.begin(), node.left_bins.end());
  }
  routes_.Upload(routes);
  left_bins_.Upload(left_bins);
}

std::vector<Sums> LeafFinder::SumLeaves(const tree::Nodes& nodes, const tree::Gradients& gradients,
                                        bool found) {
  if (!found) UploadRoutes(nodes);
  sums_.Upload(std::vector<Sums>(nodes.size()));

  const int32_t shared_nodes = Min<int64_t>(kSharedNodes, std::ssize(nodes));
  const auto sum = [&](const tree::CellPage& page) {
    const int64_t blocks =
        Min<int64_t>(CeilDiv(page.rows, kThreads), processors_ * kBlocksPerProcessor);
    Launch(context_, FindLeaves, {dim3(blocks), kThreads, shared_nodes * int{sizeof(Sums)}},
           Walk{page.cells, bins_.device_columns.data(), routes_.data(), left_bins_.data()},
           gradients, page.first_row, page.first_row + page.rows, shared_nodes, found,
           leaf_of_row_.data(), sums_.data());
  };
  if (found) {
    sum({0, 0, bins_.rows, {}});  // It reads no cells.
  } else {
    for (const int64_t index : reader_.NextPass()) sum(reader_.Read(index));
  }
  return sums_.Download();
}

void LeafFinder::Advance(std::span<const float> values, float* margins) {
  values_.Upload(values);
  const float* value_of = values_.data();
  const int32_t* leaf_of = leaf_of_row_.data();
  ForEach(context_, bins_.rows,
          [=] GRAFT_HD(int64_t row) { margins[row] += value_of[leaf_of[row]]; });
}

}  // namespace graft::gpu
