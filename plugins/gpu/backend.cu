// Tree growth on a GPU. job.h gives the outline of a batch.
#include <memory>
#include <utility>
#include <vector>

#include "gpu/histogram.h"
#include "gpu/leaves.h"
#include "gpu/partition.h"
#include "gpu/search.h"
#include "tree/binned_backend.h"

namespace graft::gpu {
namespace {

using tree::GrowingNode;
using tree::Nodes;

void Number(Context context, uint32_t* rows, int64_t count) {
  ForEach(context, count, [=] GRAFT_HD(int64_t row) { rows[row] = static_cast<uint32_t>(row); });
}

// What the host sends for one batch.
struct Batch {
  std::vector<Job> jobs;
  std::vector<tree::Target> targets;  // jobs x children x outputs
  std::vector<uint32_t> words;        // sets of bins and of features

  int32_t AddSet(std::span<const uint32_t> set) {
    words.insert(words.end(), set.begin(), set.end());
    return static_cast<int32_t>(words.size() - set.size());
  }

  Job::Child AddChild(const GrowingNode& node) {
    targets.insert(targets.end(), node.targets.begin(), node.targets.end());
    return {node.features.empty() ? -1 : AddSet(node.features), node.open};
  }
};

class GpuBackend final : public tree::BinnedBackend {
 public:
  GpuBackend(Context context, const tree::Bins& bins)
      : BinnedBackend(bins),
        context_(context),
        order_(context, 2 * bins.rows),
        jobs_(context),
        targets_(context),
        words_(context),
        tree_features_(context),
        partitioner_(context),
        builder_(context, bins),
        searcher_(context, bins),
        leaves_(context, bins) {}

  int64_t BatchBytes() const override { return 128 << 20; }

  void Start(const tree::TreePlan& plan, GrowingNode& root) override {
    plan_ = &plan;
    const tree::Gradients& gradients = plan.gradients[0];
    ranges_.assign(1, {0, static_cast<uint32_t>(gradients.sampled_rows)});
    if (!root.open) return;
    tree_features_.Upload(plan.features);
    Batch batch;
    Job& job = batch.jobs.emplace_back();
    job.children[0] = batch.AddChild(root);
    job.from = Order(1);
    job.to = Order(0);
    job.rows = static_cast<uint32_t>(bins().rows);
    job.left_rows = ranges_[0].count;
    job.spare = root.histogram;
    const Jobs jobs = Submit(batch);
    context_.Timed("partition", [&] {
      Number(context_, Order(gradients.sample.whole() ? 0 : 1), bins().rows);
      if (!gradients.sample.whole()) partitioner_.Divide(jobs, gradients.sample);
    });
    BuildAndSearch(jobs);
    TakeFinding(0, 0, root);
  }

  void Expand(Nodes& nodes, std::span<const int32_t> parents) override {
    std::vector<int32_t> divided;
    Batch batch;
    for (const int32_t index : parents) {
      const GrowingNode& parent = nodes[index];
      if (!nodes[parent.left].open && !nodes[parent.left + 1].open) continue;
      divided.push_back(index);
      AddJob(nodes, index, batch);
    }
    if (divided.empty()) return;
    const Jobs jobs = Submit(batch);
    context_.Timed("partition", [&] { partitioner_.Divide(jobs, bins().cells(), words_.data()); });
    BuildAndSearch(jobs);

    ranges_.resize(nodes.size());
    for (int32_t at = 0; at < jobs.count; ++at) {
      Job& job = batch.jobs[at];
      job.left_rows = searcher_.Found(at, 0).left_rows;
      const int32_t left = nodes[divided[at]].left;
      ranges_[left] = {ranges_[divided[at]].begin, job.left_rows};
      ranges_[left + 1] = {ranges_[left].begin + job.left_rows, job.rows - job.left_rows};
      for (int child = 0; child < 2; ++child) {
        nodes[left + child].histogram = job.Histogram(child);
        TakeFinding(at, child, nodes[left + child]);
      }
    }
  }

  std::vector<tree::Sums> SumLeaves(const Nodes& nodes, int32_t target) override {
    return leaves_.SumLeaves(nodes, plan_->gradients[target], /*found=*/target > 0);
  }

  void Advance(const Nodes&, std::span<const float> values, float* margins) override {
    leaves_.Advance(values, margins);
  }

 private:
  // A node's sampled rows, within the order for its depth.
  struct Range {
    uint32_t begin = 0;
    uint32_t count = 0;
  };

  // Rows move between two arrays, level by level, and keep to their parent's range.
  uint32_t* Order(int32_t depth) const { return order_.data() + depth % 2 * bins().rows; }

  void AddJob(const Nodes& nodes, int32_t index, Batch& batch) const {
    const GrowingNode& parent = nodes[index];
    Job& job = batch.jobs.emplace_back();
    job.children[0] = batch.AddChild(nodes[parent.left]);
    job.children[1] = batch.AddChild(nodes[parent.left + 1]);
    job.left_bins = batch.AddSet(parent.left_bins);
    job.column = bins().columns[parent.split.column];
    job.from = Order(parent.depth) + ranges_[index].begin;
    job.to = Order(parent.depth + 1) + ranges_[index].begin;
    job.rows = ranges_[index].count;
    job.inherited = nodes[parent.left].histogram;
    job.spare = nodes[parent.left + 1].histogram;
  }

  Jobs Submit(Batch& batch) {
    partitioner_.Plan(batch.jobs);
    builder_.Plan(batch.jobs, plan_->gradients);
    jobs_.Upload(batch.jobs);
    targets_.Upload(batch.targets);
    words_.Upload(batch.words);
    return {jobs_.data(), static_cast<int32_t>(batch.jobs.size())};
  }

  void BuildAndSearch(Jobs jobs) {
    const uint32_t* features = plan_->features.empty() ? nullptr : tree_features_.data();
    context_.Timed("histograms", [&] { builder_.Build(jobs, plan_->gradients, features); });
    context_.Timed("search", [&] {
      searcher_.Search({jobs, targets_.data(), words_.data(), features, plan_->rules});
    });
  }

  void TakeFinding(int32_t job, int child, GrowingNode& node) const {
    node.split = searcher_.Found(job, child).split;
    if (node.split.score == 0) return;
    const std::span<const uint32_t> left_bins = searcher_.LeftBins(job, child);
    const std::span<const tree::Sums> left_totals = searcher_.LeftTotals(job, child);
    node.left_bins.assign(left_bins.begin(), left_bins.end());
    node.left_totals.assign(left_totals.begin(), left_totals.end());
  }

  Context context_;
  Buffer<uint32_t> order_;
  Buffer<Job> jobs_;
  Buffer<tree::Target> targets_;
  Buffer<uint32_t> words_;
  Buffer<uint32_t> tree_features_;
  Partitioner partitioner_;
  HistogramBuilder builder_;
  Searcher searcher_;
  LeafFinder leaves_;
  const tree::TreePlan* plan_ = nullptr;
  std::vector<Range> ranges_;
};

}  // namespace
}  // namespace graft::gpu

std::unique_ptr<graft::tree::Backend> graft::tree::MakeBackend(Context context, const Bins& bins) {
  return std::make_unique<gpu::GpuBackend>(context, bins);
}
