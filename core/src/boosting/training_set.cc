#include "boosting/training_set.h"

#include <algorithm>

#include "boosting/evaluation.h"
#include "data/rewrite.h"
#include "data/sliced_matrix.h"
#include "data/some_rows.h"
#include "data/staged_matrix.h"
#include "fail.h"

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
  source_ = keeper_->matrix;
  const Context context = runtime.context();
  About(name_, [&] {
    RequireLabelledRows(data.Info());
    if (data.Info().columns.empty()) Fail("the data has no feature columns");
    whole_ = Usable(source_, context);
    if (start && whole_.info().columns != start->columns) {
      const std::shared_ptr<DMatrix> aligned = AlignedTo(*start, whole_.matrix, options, context);
      whole_.matrix = Rewrite(aligned, WithColumns(aligned->Info(), start->columns), context);
      keeper_ = std::make_shared<DatasetAccess::State>();  // These bins are not the Dataset's own.
    }
    rows_ = whole_;
    if (given->whole) TakePart(given->rows);
  });
  const bool slices = paging_.on() && context.device() != GRAFT_HOST;
  features_ = std::make_unique<StagedMatrix>(
      slices ? Sliced(rows_.matrix, SliceBytes(paging_)) : rows_.matrix, context, absent_is_zero_);
}

void TrainingSet::TakePart(const std::vector<int64_t>& part) {
  rows_.origins.clear();
  for (int64_t place = 0; place < whole_.info().rows; ++place) {
    const auto found = std::ranges::lower_bound(part, whole_.Origin(place));
    if (found == part.end() || *found != whole_.Origin(place)) continue;
    places_.push_back(place);
    rows_.origins.push_back(found - part.begin());
  }
  if (places_.empty()) Fail("every weight is zero");
  rows_.matrix = SomeRows(whole_.matrix, places_, runtime_.context());
}

std::shared_ptr<DMatrix> TrainingSet::Through(const Component& input,
                                              const Parameters& parameters) const {
  const Binner binner(runtime_, input, parameters, absent_is_zero_);
  return About(name_, [&] {
    const Prebinned* given = Prebinned::In(*source_);
    if (given != nullptr && given->binner.Settings() != binner.Settings()) {
      Fail("the data is {}, but this run needs it {}: bin it again, or give the raw data",
           given->binner.Settings(), binner.Settings());
    }
    if (places_.empty()) return WholeThrough(binner);
    if (!binner.TakesRows()) return binner.Bin(rows_.matrix, paging_);
    return binner.TakeRows(*WholeThrough(binner), places_, paging_);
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
  std::shared_ptr<DMatrix>& kept =
      keeper_->derived[fmt::format("{}\n{}\n{}/{}\n{}", binner.Key(), paging_.cache,
                                   paging_.memory_limit, paging_.sharers, paging_.page_bytes)];
  if (!kept) kept = binner.Bin(whole_.matrix, paging_);
  return kept;
}

}  // namespace graft
