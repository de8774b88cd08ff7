#include "boosting/training_set.h"

#include <algorithm>

#include "boosting/evaluation.h"
#include "data/rewrite.h"
#include "data/sliced_matrix.h"
#include "data/some_rows.h"
#include "data/staged_matrix.h"
#include "fail.h"
#include "runtime/instance.h"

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
      keeper_(DatasetAccess::StateOf(data)) {
  const std::shared_ptr<DatasetAccess::State> given = keeper_;
  if (given->whole) keeper_ = given->whole;
  const Context context = runtime.context();
  About(name_, [&] {
    RequireLabelledRows(data.Info());
    if (data.Info().columns.empty()) Fail("the data has no feature columns");
    whole_ = Usable(keeper_->matrix, context);
    if (start && whole_.info().columns != start->columns) {
      const std::shared_ptr<DMatrix> aligned = AlignedTo(*start, whole_.matrix, options, context);
      whole_.matrix = Rewrite(aligned, WithColumns(aligned->Info(), start->columns), context);
      keeper_ = std::make_shared<DatasetAccess::State>();  // These bins are not the Dataset's own.
    }
    rows_ = whole_;
    if (given->whole) TakePart(given->rows);
  });
  features_ = std::make_unique<StagedMatrix>(rows_.matrix, context, absent_is_zero_);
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
  if (!places_.empty() && TableOf<GraftMatrixTable>(input).selects_rows == 0) {
    return Make(input, rows_, parameters);
  }
  const std::string key = fmt::format("{}\n{}:{}\n{}\n{}", input.file.string(), runtime_.kind(),
                                      runtime_.context().device(), absent_is_zero_,
                                      ToJson(Configure(input, parameters)));
  const std::scoped_lock lock(keeper_->mutex);
  std::shared_ptr<DMatrix>& kept = keeper_->derived[key];
  if (!kept) kept = Make(input, whole_, parameters);
  if (places_.empty()) return kept;
  return runtime_.MakeMatrix(input.name, {.source = kept.get(), .rows = places_}, parameters);
}

std::shared_ptr<DMatrix> TrainingSet::Make(const Component& input, const UsableRows& rows,
                                           const Parameters& parameters) const {
  const Context context = runtime_.context();
  StagedMatrix staged(context.device() == GRAFT_HOST ? rows.matrix : Sliced(rows.matrix), context,
                      absent_is_zero_);
  context.Timed("copy", [&] { staged.ReadPage(0); });
  return About(name_,
               [&] { return runtime_.MakeMatrix(input.name, {.source = &staged}, parameters); });
}

}  // namespace graft
