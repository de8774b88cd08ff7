#include "tree/round_grower.h"

#include <algorithm>
#include <string>
#include <utility>

#include "tree/finish.h"
#include "tree/grower.h"
#include "tree/row_memory.h"

namespace graft::tree {
namespace {

// Every leaf of a symmetric tree holds a histogram.
constexpr int64_t kMostSymmetricLevels = 16;

int32_t AtMostMaxBins(int64_t count) { return std::min<int64_t>(count, kMaxBins); }

template <class T>
View<T> Columns(View<T> all, int64_t first, int64_t count) {
  return all.Transposed().Rows(first, count).Transposed();
}

// Each has its name, and nothing else.
std::vector<Column> NamedColumnsOfAllRanks(Context context, std::span<const Column> own) {
  std::vector<std::string> names;
  names.reserve(own.size());
  for (const Column& column : own) names.push_back(column.name);
  names = Concatenated(context, std::move(names));
  std::vector<Column> columns;
  columns.reserve(names.size());
  for (std::string& name : names) columns.push_back({std::move(name)});
  return columns;
}

}  // namespace

RoundGrower::RoundGrower(Context context, GrowthOptions options, Pruning pruning)
    : context_(context),
      options_(std::move(options)),
      pruning_(pruning),
      directions_(context),
      row_sampler_(context),
      rounder_(context) {
  if (options_.symmetric() &&
      (options_.max_depth == 0 || options_.max_depth > kMostSymmetricLevels)) {
    throw Error("grow_policy=symmetric takes a max_depth from 1 to " +
                std::to_string(kMostSymmetricLevels) + ", not " +
                std::to_string(options_.max_depth));
  }
}

std::vector<Tree> RoundGrower::Grow(const Round& round, Backend& backend) {
  const MatrixInfo& data = round.data->Info();
  if (round.gradients.rows() != data.rows) {
    throw Error("there are " + std::to_string(round.gradients.rows()) + " gradients for " +
                std::to_string(data.rows) + " rows");
  }
  const int32_t targets = TargetsOfTree(round);
  RequireRoomForRows(context_, backend.paging(), data.rows, std::ssize(data.columns),
                     round.gradients.columns(), targets);
  const bool first = !constraints_;
  if (first) MeetData(data);
  const int64_t bins = backend.HistogramBins() * targets;
  if (!pool_ || pool_->bins() != bins) pool_.emplace(context_, bins, backend.paging());
  pool_->Plan(backend.BatchBytes());

  std::vector<Tree> trees;
  for (int32_t output = 0; output < round.gradients.columns(); output += targets) {
    const uint64_t key = RoundKey(options_.seed, round.number, output);
    for (int64_t member = 0; member < options_.num_parallel_tree; ++member) {
      trees.push_back(GrowTree(round, output,
                               member == 0 ? key : Derive(Derive(key, Purpose::kForest), member),
                               backend));
    }
  }
  if (first && std::ranges::all_of(trees, [](const Tree& tree) { return tree.nodes() == 1; })) {
    WarnIfPenaltiesStopEverySplit(round, backend);
  }
  return trees;
}

void RoundGrower::MeetData(const MatrixInfo& data) {
  rows_ = ShareOfRows(context_, data.rows);
  if (context_.shares_columns()) {
    first_feature_ = static_cast<int32_t>(ShareOf(context_, std::ssize(data.columns)).first);
    constraints_.emplace(options_, NamedColumnsOfAllRanks(context_, data.columns));
  } else {
    constraints_.emplace(options_, data.columns);
  }
  directions_.Upload(constraints_->directions);
}

int32_t RoundGrower::TargetsOfTree(const Round& round) const {
  return options_.multi_strategy == "multi_output_tree"
             ? static_cast<int32_t>(round.gradients.columns())
             : 1;
}

template <class Use>
auto RoundGrower::WithGrower(const Round& round, int32_t output, uint64_t key,
                             const GrowthOptions& options, Backend& backend, const Use& use) {
  const int32_t targets = TargetsOfTree(round);
  std::vector<Gradients> gradients;
  context_.Timed("rounding", [&] {
    const Sample sample = row_sampler_.Draw(
        {Columns(round.gradients, output, targets), Columns(round.hessians, output, targets)},
        rows_, key, options);
    gradients = rounder_.Round(sample.g, sample.h, sample.rows, rows_.total, options);
  });
  ColumnSampler sampler(options, *constraints_, key);
  const SearchRules rules{Penalties(options, gradients[0].scale),
                          AtMostMaxBins(options.max_cat_to_onehot),
                          AtMostMaxBins(options.max_cat_threshold),
                          targets,
                          backend.HistogramBins(),
                          directions_.data()};
  const TreePlan plan{gradients,
                      rules,
                      gradients[0].scale.InUnitsOfScore(options.gamma),
                      options.symmetric(),
                      sampler.OfTree(),
                      first_feature_};
  Grower grower(backend, *pool_, options, *constraints_, plan, sampler);
  return use(grower, plan);
}

Tree RoundGrower::GrowTree(const Round& round, int32_t output, uint64_t key, Backend& backend) {
  GrowthOptions options = options_;
  if (pruning_ == Pruning::kAfterwards) options.gamma = 0;
  return WithGrower(
      round, output, key, options, backend, [&](Grower& grower, const TreePlan& plan) {
        const std::vector<int32_t> turns = grower.Prune(grower.Grow(), options_.gamma);
        Tree tree;
        context_.Timed("leaves", [&] {
          tree = Finish(context_, grower.nodes(), turns, plan, options, backend,
                        Columns(round.margins, output, plan.rules.targets));
        });
        tree.output = output;
        return tree;
      });
}

void RoundGrower::WarnIfPenaltiesStopEverySplit(const Round& round, Backend& backend) {
  GrowthOptions free = options_;
  free.lambda = free.alpha = free.gamma = free.min_child_weight = 0;
  free.max_depth = 1;
  const auto splits = [](Grower& grower, const TreePlan&) { return !grower.Grow().empty(); };
  for (int32_t output = 0; output < round.gradients.columns(); output += TargetsOfTree(round)) {
    if (!WithGrower(round, output, RoundKey(free.seed, round.number, output), free, backend,
                    splits))
      continue;
    context_.Warn(
        "regularisation stopped every split: lower min_child_weight, gamma, lambda or alpha, or "
        "scale up the weights");
    return;
  }
}

}  // namespace graft::tree
