// Tree growth on a GPU. job.h gives the outline of a batch.
#include <memory>
#include <utility>
#include <vector>

#include "gpu/histogram.h"
#include "gpu/leaves.h"
#include "gpu/partition.h"
#include "gpu/search.h"
#include "tree/hist_updater.h"

namespace graft::gpu {
namespace {

using tree::GrowingNode;
using tree::Nodes;

void Number(Context context, uint32_t* rows, int64_t count) {
  ForEach(context, count, [=] GRAFT_HD(int64_t row) { rows[row] = static_cast<uint32_t>(row); });
}

Job::Child AsChild(const GrowingNode& node) { return {node.total, node.filter, node.open}; }

class GpuBackend final : public tree::Backend {
 public:
  GpuBackend(Context context, const tree::Bins& bins)
      : context_(context),
        bins_(bins),
        order_(context, 2 * bins.rows),
        jobs_(context),
        left_bins_(context),
        partitioner_(context),
        builder_(context, bins),
        searcher_(context, bins),
        leaves_(context, bins) {}

  int64_t BatchBytes() const override { return 128 << 20; }

  void Start(const tree::Gradients& gradients, const tree::SearchRules& rules,
             GrowingNode& root) override {
    gradients_ = gradients;
    rules_ = rules;
    tree_filter_ = root.filter;
    ranges_.assign(1, {0, static_cast<uint32_t>(gradients.sampled_rows)});
    if (!root.open) return;
    Job job;
    job.children[0] = AsChild(root);
    job.from = Order(1);
    job.to = Order(0);
    job.rows = static_cast<uint32_t>(bins_.rows);
    job.left_rows = ranges_[0].count;
    job.spare = root.histogram;
    const Jobs jobs = Submit({&job, 1});
    context_.Timed("partition", [&] {
      Number(context_, Order(gradients.sample.whole() ? 0 : 1), bins_.rows);
      if (!gradients.sample.whole()) partitioner_.Divide(jobs, gradients.sample);
    });
    BuildAndSearch(jobs);
    TakeFinding(0, 0, root);
  }

  void Expand(Nodes& nodes, std::span<const int32_t> parents) override {
    std::vector<int32_t> divided;
    std::vector<Job> batch;
    std::vector<uint32_t> left_bins;
    for (const int32_t index : parents) {
      const GrowingNode& parent = nodes[index];
      if (!nodes[parent.left].open && !nodes[parent.left + 1].open) continue;
      divided.push_back(index);
      batch.push_back(MakeJob(nodes, index));
      batch.back().left_bins = static_cast<int32_t>(left_bins.size());
      left_bins.insert(left_bins.end(), parent.left_bins.begin(), parent.left_bins.end());
    }
    if (batch.empty()) return;
    const Jobs jobs = Submit(batch);
    left_bins_.Upload(left_bins);
    context_.Timed("partition",
                   [&] { partitioner_.Divide(jobs, bins_.cells(), left_bins_.data()); });
    BuildAndSearch(jobs);

    ranges_.resize(nodes.size());
    for (int32_t at = 0; at < jobs.count; ++at) {
      Job& job = batch[at];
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

  std::vector<tree::Sums> SumLeaves(const Nodes& nodes) override {
    return leaves_.SumLeaves(nodes, gradients_);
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
  uint32_t* Order(int32_t depth) const { return order_.data() + depth % 2 * bins_.rows; }

  Job MakeJob(const Nodes& nodes, int32_t index) const {
    const GrowingNode& parent = nodes[index];
    Job job;
    job.children[0] = AsChild(nodes[parent.left]);
    job.children[1] = AsChild(nodes[parent.left + 1]);
    job.column = bins_.columns[parent.split.column];
    job.from = Order(parent.depth) + ranges_[index].begin;
    job.to = Order(parent.depth + 1) + ranges_[index].begin;
    job.rows = ranges_[index].count;
    job.inherited = nodes[parent.left].histogram;
    job.spare = nodes[parent.left + 1].histogram;
    return job;
  }

  Jobs Submit(std::span<Job> batch) {
    partitioner_.Plan(batch);
    builder_.Plan(batch, gradients_);
    jobs_.Upload(batch);
    return {jobs_.data(), static_cast<int32_t>(batch.size())};
  }

  void BuildAndSearch(Jobs jobs) {
    context_.Timed("histograms", [&] { builder_.Build(jobs, gradients_, tree_filter_); });
    context_.Timed("search", [&] { searcher_.Search(jobs, rules_); });
  }

  void TakeFinding(int32_t job, int child, GrowingNode& node) const {
    const std::span<const uint32_t> left_bins = searcher_.LeftBins(job, child);
    node.split = searcher_.Found(job, child).split;
    node.left_bins.assign(left_bins.begin(), left_bins.end());
  }

  Context context_;
  const tree::Bins& bins_;
  Buffer<uint32_t> order_;
  Buffer<Job> jobs_;
  Buffer<uint32_t> left_bins_;
  Partitioner partitioner_;
  HistogramBuilder builder_;
  Searcher searcher_;
  LeafFinder leaves_;
  tree::Gradients gradients_;
  tree::SearchRules rules_;
  tree::ColumnFilter tree_filter_;
  std::vector<Range> ranges_;
};

}  // namespace
}  // namespace graft::gpu

std::unique_ptr<graft::tree::Backend> graft::tree::MakeBackend(Context context, const Bins& bins) {
  return std::make_unique<gpu::GpuBackend>(context, bins);
}
