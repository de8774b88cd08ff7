#include "checks/objective_rig.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>

#include "graft/internal/components.h"

namespace graft::command {
namespace {

constexpr int kClasses = 3;

std::vector<LabelRange> RangesFor(Labels labels, bool grouped) {
  if (labels == Labels::kBinary) return {kTwoClasses};
  if (labels == Labels::kClasses) return {{0, kClasses - 1, true}};
  if (grouped) return {{0, 4, true}, kTwoClasses};
  return {{-3, 3}, {0.25F, 4}, {0.05F, 0.95F}, {1, 4, true}, kTwoClasses};
}

std::vector<float> Draw(int64_t count, const LabelRange& range, std::mt19937& random) {
  std::vector<float> values(count);
  for (float& value : values)
    value = range.At(std::uniform_real_distribution<float>(0, 0.999F)(random));
  return values;
}

}  // namespace

ObjectiveRig::ObjectiveRig(const Subject& subject, int threads)
    : runtime_(subject.Open(threads)),
      table_(TableOf<GraftObjectiveTable>(subject.component)),
      labels_(runtime_.context()),
      weights_(runtime_.context()),
      groups_(runtime_.context()),
      device_margins_(runtime_.context()) {
  std::optional<std::string> refusal;
  for (const bool in_groups : {false, true}) {
    if (in_groups) Group();
    for (const LabelRange& range : RangesFor(Labels{table_.labels}, in_groups)) {
      objective_ = runtime_.MakeObjective(subject.component.name, subject.parameters);
      try {
        Start(range);
        return;
      } catch (const Error& error) {
        if (!refusal) refusal = error.what();
      }
    }
  }
  throw Error("it starts on none of the labels tried: " + *refusal);
}

void ObjectiveRig::Group() {
  std::vector<int64_t> starts;
  for (int64_t row = 0; row <= kRows; row += kQueryRows) starts.push_back(row);
  groups_.Upload(starts);
}

void ObjectiveRig::Start(const LabelRange& range) {
  int64_t outputs = objective_->Describe().outputs;
  if (outputs == 0) outputs = table_.labels == GRAFT_LABELS_CLASSES ? kClasses : 1;
  std::mt19937 random;
  range_ = range;
  labels_.Upload(Draw(kRows, range, random));
  std::vector<float> weights = Draw(kRows, {0.5F, 2}, random);
  for (int64_t row = 0; grouped() && row < kRows; ++row)
    weights[row] = weights[row - row % kQueryRows];
  weights_.Upload(weights);
  // A margin that is itself the prediction keeps the labels' sign, where the loss is defined.
  const bool predicts = table_.link == GRAFT_LINK_IDENTITY && table_.labels == GRAFT_LABELS_REAL;
  margins_ = Draw(kRows * outputs,
                  predicts ? LabelRange{range.lowest, range.highest} : LabelRange{-4, 4}, random);
  constexpr int kFar = 8;  // one row in so many is so many times as far out
  for (int64_t row = 0; predicts && range.highest > 1 && row < kRows; row += kFar)
    margins_[row] *= kFar;
  start_scores_.assign(outputs, NAN);
  objective_->Start(RowsAt(margins_), start_scores_);
}

ObjectiveRig::Slopes ObjectiveRig::Differentiate(const std::vector<float>& margins) {
  const Buffer<float> gradients = Unwritten(std::ssize(margins));
  const Buffer<float> hessians = Unwritten(std::ssize(margins));
  objective_->Differentiate(RowsAt(margins), 0, {ViewOf(gradients), ViewOf(hessians)});
  return {gradients.Download(), hessians.Download()};
}

std::vector<float> ObjectiveRig::Losses(const std::vector<float>& margins) {
  const Buffer<float> losses = Unwritten(kRows);
  objective_->Loss(RowsAt(margins), ViewOf(losses));
  return losses.Download();
}

std::string ObjectiveRig::Where(int64_t item) const {
  return fmt::format("at margin {:.4g}, label {:.4g} and weight {:.4g}", margins_[item],
                     labels_.Download()[item % kRows], weights_.Download()[item % kRows]);
}

std::string ObjectiveRig::LabelHint() const {
  if (range_.lowest >= 0) return "";
  return fmt::format(
      "; the labels tried run from {} to {}, so if the loss takes fewer, refuse the rest "
      "(RowLoss::Accepts)",
      range_.lowest, range_.highest);
}

View<float> ObjectiveRig::ViewOf(const Buffer<float>& buffer) const {
  return View<float>::ColumnMajor(buffer.data(), kRows, buffer.size() / kRows,
                                  runtime_.context().device());
}

Buffer<float> ObjectiveRig::Unwritten(int64_t count) const {
  return {runtime_.context(), std::vector<float>(count, NAN)};
}

Rows ObjectiveRig::RowsAt(const std::vector<float>& margins) {
  device_margins_.Upload(margins);
  return {sizeof(Rows),
          ViewOf(labels_),
          ViewOf(weights_),
          ViewOf(device_margins_),
          table_.link,
          {},
          View<const int64_t>(groups_.data(), groups_.size(), 1, runtime_.context().device()),
          {}};
}

}  // namespace graft::command
