// Tree growth on a GPU. job.h gives the outline of a batch.
#include <memory>
#include <utility>
#include <vector>

#include "gpu/histogram.h"
#include "gpu/leaves.h"
#include "gpu/parcel.h"
#include "gpu/partition.h"
#include "gpu/search.h"
#include "tree/binned_backend.h"
#include "tree/binning/by_column.h"
#include "tree/ranks/histogram_exchange.h"

namespace graft::gpu {
namespace {

using tree::GrowingNode;
using tree::Nodes;

void Number(Context context, uint32_t* rows, int64_t count) {
  ForEach(context, count, [=] GRAFT_HD(int64_t row) { rows[row] = static_cast<uint32_t>(row); });
}

// What the host sends for one batch.
struct Batch {
  std::vector<int64_t> pass;               // the pages, in the order in which they are read
  std::vector<Job> jobs = {};              // one a parent, with no rows yet
  std::vector<tree::Target> targets = {};  // jobs x children x outputs
  std::vector<uint32_t> words = {};        // sets of bins and of features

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
      : BinnedBackend(context, bins, kLargeBatchBytes),
        context_(context),
        order_(context, 2 * bins.rows),
        by_column_(context, bins),
        parcel_(context),
        tree_features_(context),
        builder_(context, bins),
        exchange_(context, bins),
        searcher_(context, bins),
        leaves_(context, bins, reader()) {}

  void Start(const tree::TreePlan& plan, GrowingNode& root) override {
    plan_ = &plan;
    if (!root.open) return;
    const tree::Gradients& gradients = plan.gradients[0];
    tree_features_.Upload(plan.features);
    if (context_.shares_rows()) exchange_.StartTree(plan);
    Batch batch{reader().NextPass()};
    Job& job = batch.jobs.emplace_back();
    job.children[0] = batch.AddChild(root);
    job.spare = root.histogram;
    const auto place = [&](Job& own, int64_t, int64_t page) {
      const int64_t first_row = bins().page_starts[page];
      own.from = Order(1) + first_row;
      own.to = Order(0) + first_row;
      own.rows = static_cast<uint32_t>(bins().page_starts[page + 1] - first_row);
      own.left_rows = gradients.sample.whole() ? own.rows : 0;
    };
    const std::vector<Job> done = Run(batch, place, [&](Jobs jobs, const tree::CellPage& page) {
      Number(context_, Order(gradients.sample.whole() ? 0 : 1) + page.first_row, page.rows);
      if (!gradients.sample.whole()) Divide(context_, jobs, gradients.sample, page.first_row);
    });
    ranges_.resize(bins().pages());
    for (size_t at = 0; const int64_t page : batch.pass) {
      RangeOf(0, page) = {static_cast<uint32_t>(bins().page_starts[page]), done[at++].left_rows};
    }
    TakeFinding(0, 0, root);
  }

  void Expand(Nodes& nodes, std::span<const int32_t> parents) override {
    std::vector<int32_t> divided;
    Batch batch{reader().NextPass()};
    for (const int32_t index : parents) {
      const GrowingNode& parent = nodes[index];
      if (!nodes[parent.left].open && !nodes[parent.left + 1].open) continue;
      divided.push_back(index);
      AddJob(nodes, index, batch);
    }
    if (divided.empty()) return;
    const auto place = [&](Job& job, int64_t at, int64_t page) {
      const Range range = RangeOf(divided[at], page);
      job.from = Order(nodes[divided[at]].depth) + range.begin;
      job.to = Order(nodes[divided[at]].depth + 1) + range.begin;
      job.rows = range.count;
    };
    const std::vector<Job> done = Run(batch, place, [&](Jobs jobs, const tree::CellPage& page) {
      if (plan_->paths != nullptr) return Divide(context_, jobs, *plan_->paths, page.first_row);
      Divide(context_, jobs, by_column_.Of(page.cells), words_);
    });

    ranges_.resize(nodes.size() * bins().pages());
    for (int32_t at = 0; at < std::ssize(divided); ++at) {
      const int32_t left = nodes[divided[at]].left;
      for (size_t turn = 0; const int64_t page : batch.pass) {
        const Range all = RangeOf(divided[at], page);
        const uint32_t lefts = done[turn++ * divided.size() + at].left_rows;
        RangeOf(left, page) = {all.begin, lefts};
        RangeOf(left + 1, page) = {all.begin + lefts, all.count - lefts};
      }
      for (int child = 0; child < 2; ++child) {
        nodes[left + child].histogram = done[at].Histogram(child);
        TakeFinding(at, child, nodes[left + child]);
      }
    }
  }

  std::vector<tree::Sums> SumLeaves(const Nodes& nodes, int32_t target) override {
    if (plan_->paths != nullptr && target == 0) leaves_.Adopt(plan_->paths->node_of_row);
    const bool found = plan_->paths != nullptr || target > 0;
    return leaves_.SumLeaves(nodes, plan_->gradients[target], found);
  }

  void Advance(const Nodes&, std::span<const float> values, float* margins) override {
    leaves_.Advance(values, margins);
  }

 private:
  // A node's sampled rows in one page, within the order for its depth.
  struct Range {
    uint32_t begin = 0;
    uint32_t count = 0;
  };

  Range& RangeOf(int32_t node, int64_t page) { return ranges_[node * bins().pages() + page]; }

  // Rows move between two arrays, level by level, and keep to their parent's range.
  uint32_t* Order(int32_t depth) const { return order_.data() + depth % 2 * bins().rows; }

  void AddJob(const Nodes& nodes, int32_t index, Batch& batch) const {
    const GrowingNode& parent = nodes[index];
    Job& job = batch.jobs.emplace_back();
    job.children[0] = batch.AddChild(nodes[parent.left]);
    job.children[1] = batch.AddChild(nodes[parent.left + 1]);
    job.left_bins = batch.AddSet(parent.left_bins);
    if (plan_->paths == nullptr) job.column = by_column_.Column(parent.split.column);
    job.inherited = nodes[parent.left].histogram;
    job.spare = nodes[parent.left + 1].histogram;
  }

  // Gives each page of the pass a copy of the jobs, whose rows place(job, its number, page) sets.
  template <class Place>
  std::vector<Jobs> Submit(const Batch& batch, const Place& place, std::vector<Job>& all) {
    const auto count = static_cast<int32_t>(batch.jobs.size());
    all.resize(count * batch.pass.size());
    parcel_.Begin(all, batch.targets, batch.words);
    jobs_ = parcel_.Next<Job>();
    std::vector<Jobs> pages;
    for (const int64_t page : batch.pass) {
      const std::span<Job> own = std::span(all).subspan(pages.size() * count, count);
      int64_t rows = 0;
      for (int32_t at = 0; at < count; ++at) {
        place(own[at] = batch.jobs[at], at, page);
        if (!pages.empty()) own[at].leader = jobs_ + at;
        rows += own[at].rows;
      }
      pages.push_back({jobs_ + pages.size() * count, count, PlanPartition(own), rows});
    }
    parcel_.Add(all);
    targets_ = parcel_.Add(batch.targets);
    words_ = parcel_.Add(batch.words);
    parcel_.Send();
    return pages;
  }

  // Divides and sums each page, and searches. The host waits only at the end, so it fetches each
  // page while the device works on the last. Returns every page's jobs, with their left rows.
  template <class Place, class DividePage>
  std::vector<Job> Run(const Batch& batch, const Place& place, const DividePage& divide) {
    std::vector<Job> all;
    const std::vector<Jobs> pages = Submit(batch, place, all);
    const uint32_t* features = plan_->features.empty() ? nullptr : tree_features_.data();
    for (size_t turn = 0; turn < pages.size(); ++turn) {
      const tree::CellPage page = reader().Read(batch.pass[turn]);
      context_.Timed("partition", [&] { divide(pages[turn], page); });
      if (turn == 0 && context_.shares_rows())
        AgreeOnChildren(std::span(all).first(pages[0].count));
      context_.Timed("histograms", [&] {
        builder_.Add(pages[turn], page, turn == 0, plan_->gradients, features);
      });
    }
    if (context_.shares_rows()) context_.Timed("exchange", [&] { AddOtherRanks(batch); });
    context_.Timed("search", [&] {
      searcher_.Search({pages[0], targets_, words_, features, plan_->rules, plan_->symmetric});
    });
    if (pages.size() > 1) {
      Fetch(all);
      return all;
    }
    for (int32_t at = 0; at < pages[0].count; ++at)
      all[at].left_rows = searcher_.Found(at, 0).left_rows;
    return all;
  }

  void Fetch(std::span<Job> first_jobs) const {
    context_.Copy(first_jobs.data(), jobs_, std::ssize(first_jobs));
    context_.Wait();
  }

  // `jobs` are the host's copies of the first page's, which has just been divided.
  void AgreeOnChildren(std::span<Job> jobs) {
    if (jobs[0].inherited == nullptr) return;
    Fetch(jobs);
    std::vector<int64_t> surplus;
    for (const Job& job : jobs) surplus.push_back(2 * int64_t{job.left_rows} - job.rows);
    auto job = jobs.begin();
    for (const int child : tree::SmallerChildren(context_, surplus)) job++->agreed = child;
    context_.Copy(jobs_, jobs.data(), std::ssize(jobs));
  }

  void AddOtherRanks(const Batch& batch) {
    std::vector<tree::Sums*> built;
    for (const Job& job : batch.jobs) built.push_back(job.spare);
    exchange_.Sum(built);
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
  tree::CellsByColumn by_column_;
  Parcel parcel_;  // the batch in hand, which the next three point into
  Job* jobs_ = nullptr;
  const tree::Target* targets_ = nullptr;
  const uint32_t* words_ = nullptr;
  Buffer<uint32_t> tree_features_;
  HistogramBuilder builder_;
  tree::HistogramExchange exchange_;
  Searcher searcher_;
  LeafFinder leaves_;
  const tree::TreePlan* plan_ = nullptr;
  std::vector<Range> ranges_;  // nodes x pages
};

}  // namespace
}  // namespace graft::gpu

std::unique_ptr<graft::tree::Backend> graft::tree::MakeBackend(Context context, const Bins& bins) {
  return std::make_unique<gpu::GpuBackend>(context, bins);
}
