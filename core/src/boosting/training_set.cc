#include "boosting/training_set.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <unordered_set>

#include "boosting/evaluation.h"
#include "data/column_major.h"
#include "data/rewrite.h"
#include "data/sliced_matrix.h"
#include "data/some_rows.h"
#include "data/staged_matrix.h"
#include "graft/detail/fail.h"
#include "runtime/instance.h"
#include "team/steps.h"

namespace graft {
namespace {

// Aligned data may still differ from the model in its names, its dictionaries and, if it is sparse,
// its width.
Rewriting WithColumns(const MatrixInfo& aligned, const std::vector<Column>& columns) {
  Rewriting plan = Unchanged(aligned);
  plan.columns = columns;
  std::ranges::replace_if(
      plan.destination, [&](int32_t at) { return at >= std::ssize(columns); }, -1);
  return plan;
}

std::string FirstUnused(const std::vector<Column>& given, const std::vector<Column>& wanted) {
  if (!AreNamed(given) || !AreNamed(wanted)) return {};
  std::unordered_set<std::string_view> names;
  for (const Column& column : wanted) names.insert(column.name);
  for (const Column& column : given) {
    if (!names.contains(column.name)) return column.name;
  }
  return {};
}

}  // namespace

TrainingSet::TrainingSet(const Dataset& data, const std::optional<Model>& start,
                         const PredictionOptions& options, const Runtime& runtime)
    : runtime_(runtime),
      name_(data.name()),
      given_rows_(data.Info().rows),
      absent_is_zero_(options.absent == "zero"),
      paging_(data.paging()),
      keeper_(DatasetAccess::StateOf(data)) {
  const std::shared_ptr<DatasetAccess::State> given = keeper_;
  if (given->whole) keeper_ = given->whole;
  const Context context = runtime.context();
  source_ = MatrixOf(*keeper_, context);
  About(name_, [&] {
    RequireLabelledRows(data.Info(), context);
    whole_ = Usable(source_, context);
    TakeColumns(start, options);
    rows_ = whole_;
    if (given->whole) TakePart(given->rows);
  });
  const bool slices = paging_.on() && context.device() != GRAFT_HOST;
  features_.matrix = std::make_unique<StagedMatrix>(
      slices ? Sliced(rows_.matrix, SliceBytes(paging_)) : rows_.matrix, context, absent_is_zero_);
}

void TrainingSet::TakeColumns(const std::optional<Model>& start, const PredictionOptions& options) {
  const Context context = runtime_.context();
  ColumnShare share;
  if (context.shares_columns()) {
    joined_columns_ = JoinedColumns(whole_.info().columns, context);
    if (start) joined_columns_ = start->columns;
    share = BlockOfModel(joined_columns_, *whole_.matrix, context);
  } else {
    if (whole_.info().columns.empty()) Fail("the data has no feature columns");
    share.own = start ? start->columns : whole_.info().columns;
  }
  if (start && whole_.info().columns != share.own) {
    unused_column_ = FirstUnused(whole_.info().columns, share.own);
    whole_.matrix = AlignedTo(share.own, whole_.matrix, options, context);
    keeper_ = std::make_shared<DatasetAccess::State>();  // These bins are not the Dataset's own.
  }
  for (size_t at = 0; at < share.places.size(); ++at) {
    if (share.places[at] >= 0) share.own[share.places[at]].name = joined_columns_[at].name;
  }
  if (whole_.info().columns != share.own) {
    whole_.matrix = Rewrite(whole_.matrix, WithColumns(whole_.info(), share.own), context);
  }
  features_.held = std::move(share.places);
  feature_weights_ = context.shares_columns()
                         ? JoinedWeights(whole_.info(), context)
                         : WhereThereAreRows(runtime_.team(), whole_.info().rows, [&] {
                             return ToColumnMajor(whole_.info().feature_weights);
                           });
}

void TrainingSet::TakePart(const std::vector<int64_t>& part) {
  rows_.origins.clear();
  std::vector<int64_t>& places = places_.emplace();
  for (int64_t place = 0; place < whole_.info().rows; ++place) {
    const auto found = std::ranges::lower_bound(part, whole_.Origin(place));
    if (found == part.end() || *found != whole_.Origin(place)) continue;
    places.push_back(place);
    rows_.origins.push_back(found - part.begin());
  }
  if (!OfAnyRow(runtime_.context(), !places.empty())) Fail("every weight is zero");
  rows_.matrix = SomeRows(whole_.matrix, places, runtime_.context());
}

std::shared_ptr<DMatrix> TrainingSet::Through(const Component& input,
                                              const Parameters& parameters) const {
  if (runtime_.context().shares_rows()) RequireJoint(input, runtime_.context());
  const Binner binner(runtime_, input, parameters, absent_is_zero_);
  return About(name_, [&] {
    const Prebinned* given = Prebinned::In(*source_);
    if (given != nullptr && runtime_.team().size() > 1) {
      Fail("several ranks must bin their data together: give the raw data, or its batches");
    }
    if (given != nullptr && given->binner.Settings() != binner.Settings()) {
      Fail("the data is {}, but this run needs it {}: bin it again, or give the raw data",
           given->binner.Settings(), binner.Settings());
    }
    const bool from_whole = !places_ || binner.TakesRows();
    std::shared_ptr<DMatrix> bins;
    WhereThereAreRows(runtime_.team(), (from_whole ? whole_ : rows_).info().rows, [&] {
      bins = from_whole ? WholeThrough(binner) : binner.Bin(rows_.matrix, paging_);
    });
    if (!places_ || !from_whole) return bins;
    return places_->empty() ? nullptr : binner.TakeRows(*bins, *places_, paging_);
  });
}

// Where a binned Dataset's own bins will not do, its values are binned. Each is the least of a bin,
// so the cuts come out as they were.
std::shared_ptr<DMatrix> TrainingSet::WholeThrough(const Binner& binner) const {
  const Prebinned* given = Prebinned::In(*whole_.matrix);
  if (given != nullptr && given->binner.Key() == binner.Key() &&
      std::ranges::equal(given->bins->Info().columns, whole_.info().columns, {},
                         &Column::categorical, &Column::categorical)) {
    return given->bins;
  }
  const std::scoped_lock lock(keeper_->mutex);
  // In a team, bins depend on every rank's data, so they serve only with the same data on each.
  const Context context = runtime_.context();
  std::shared_ptr<DMatrix>& kept = keeper_->derived[fmt::format(
      "{}\n{}\n{}/{}\n{}\n{}", binner.Key(), paging_.cache, paging_.memory_limit, paging_.sharers,
      paging_.page_bytes,
      fmt::join(context.ranks() > 1 ? FromEachRank(context, keeper_->id) : std::vector<uint64_t>(),
                " "))];
  if (OfAnyRow(context, !kept)) kept = binner.Bin(whole_.matrix, paging_);
  return kept;
}

}  // namespace graft
