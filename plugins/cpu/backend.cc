// Tree growth on the host's threads.
#include <memory>
#include <utility>

#include "cpu/router.h"
#include "cpu/split_finder.h"
#include "graft/sdk/launch.h"
#include "tree/binned_backend.h"

namespace graft::cpu {
namespace {

using tree::Nodes;
using tree::Sums;

std::vector<int32_t> Leaves(const Nodes& nodes) {
  std::vector<int32_t> leaves;
  for (int32_t node = 0; node < std::ssize(nodes); ++node) {
    if (nodes[node].left < 0) leaves.push_back(node);
  }
  return leaves;
}

GRAFT_VECTORISED Sums SumForLeaf(const tree::Gradients& gradients, const StripRows& rows) {
  int64_t g = 0;
  int64_t h = 0;
  for (const uint16_t offset : rows.offsets) {
    const Sums units = gradients.ForLeaf(rows.base + offset);
    g += units.g;
    h += units.h;
  }
  return {g, h};
}

class CpuBackend final : public tree::BinnedBackend {
 public:
  CpuBackend(Context context, const tree::Bins& bins)
      : BinnedBackend(context, bins, int64_t{context.threads()} << 22),
        context_(context),
        partition_(context, bins.page_starts),
        router_(context, bins, partition_),
        finder_(context, bins, partition_) {}

  void Start(const tree::TreePlan& plan, tree::GrowingNode& root) override {
    gradients_ = plan.gradients;
    paths_ = plan.paths;
    context_.Timed("partition", [&] { partition_.Reset(gradients_[0].sample); });
    if (!root.open) return;
    finder_.StartTree(plan);
    const std::vector<int64_t> pass = reader().NextPass();
    finder_.Begin(1, {Siblings{}}, pass.front());
    for (const int64_t index : pass) {
      const tree::CellPage page = reader().Read(index);
      context_.Timed("histograms", [&] { finder_.Add({&root, 1}, page); });
    }
    finder_.End({&root, 1});
  }

  void Expand(Nodes& nodes, std::span<const int32_t> parents) override {
    const std::vector<int64_t> pass = reader().NextPass();
    for (const int64_t index : pass) {
      const tree::CellPage page = reader().Read(index);
      context_.Timed("partition", [&] {
        paths_ != nullptr ? Follow(*paths_, nodes, parents, index, partition_)
                          : router_.Divide(nodes, parents, page);
      });
      if (index == pass.front())
        finder_.Begin(std::ssize(nodes), Pair(nodes, parents, index), index);
      context_.Timed("histograms", [&] { finder_.Add(nodes, page); });
    }
    finder_.End(nodes);
  }

  std::vector<Sums> SumLeaves(const Nodes& nodes, int32_t target) override {
    const std::vector<int32_t> leaves = Leaves(nodes);
    std::vector<std::vector<Sums>> sums(context_.threads(), std::vector<Sums>(nodes.size()));
    context_.ParallelFor(partition_.strips(), [&](int64_t strip, int worker) {
      for (const int32_t leaf : leaves) {
        sums[worker][leaf] += SumForLeaf(gradients_[target], partition_.SampledRows(leaf, strip));
      }
    });
    for (const std::vector<Sums>& part : std::span(sums).subspan(1)) {
      for (const int32_t leaf : leaves) sums[0][leaf] += part[leaf];
    }
    return std::move(sums[0]);
  }

  void Advance(const Nodes& nodes, std::span<const float> values, float* margins) override {
    const std::vector<int32_t> leaves = Leaves(nodes);
    context_.ParallelFor(partition_.strips(), [&](int64_t strip, int) {
      for (const int32_t leaf : leaves) {
        const auto [base, offsets] = partition_.Rows(leaf, strip);
        const float value = values[leaf];
        for (const uint16_t offset : offsets) margins[base + offset] += value;
      }
    });
  }

 private:
  // The child to sum is the one with fewer rows in the first page read. Either gives the same sums.
  std::vector<Siblings> Pair(Nodes& nodes, std::span<const int32_t> parents, int64_t page) const {
    std::vector<Siblings> batch;
    std::vector<int64_t> surplus;
    for (const int32_t parent : parents) {
      const int32_t left = nodes[parent].left;
      if (!nodes[left].open && !nodes[left + 1].open) continue;
      batch.push_back({parent, left + 1, left});
      surplus.push_back(partition_.CountSampled(left, page) -
                        partition_.CountSampled(left + 1, page));
    }
    for (auto siblings = batch.begin();
         const int child : tree::SmallerChildren(context_, surplus)) {
      if (child == 0) {
        std::swap(siblings->built, siblings->other);
        std::swap(nodes[siblings->built].histogram, nodes[siblings->other].histogram);
      }
      ++siblings;
    }
    return batch;
  }

  Context context_;
  RowPartition partition_;
  Router router_;
  SplitFinder finder_;
  std::span<const tree::Gradients> gradients_;
  const tree::RowPaths* paths_ = nullptr;
};

}  // namespace
}  // namespace graft::cpu

std::unique_ptr<graft::tree::Backend> graft::tree::MakeBackend(Context context, const Bins& bins) {
  return std::make_unique<cpu::CpuBackend>(context, bins);
}
