// What objectives and metrics both do with their rows: read them, check them and weigh them.
#pragma once

#include <charconv>
#include <cstdint>
#include <string>

#include "graft/objective.h"
#include "graft/sdk/reduce.h"
#include "graft/sdk/sum.h"
#include "graft/view.h"

namespace graft {

// Each row's weight, which is 1 where the rows have none. It then reads the labels and masks them
// out, because a load that depends on a condition keeps a loop from vectorising.
class Weights {
 public:
  explicit Weights(const Rows& rows) : values_(View<const float>(rows.weights).data()) {
    if (!View<const float>(rows.weights).empty()) return;
    values_ = View<const float>(rows.labels).data();
    kept_bits_ = 0;
    added_bits_ = BitCast<uint32_t>(1.0F);
  }

  GRAFT_HD float operator()(int64_t row) const {
    return BitCast<float>((BitCast<uint32_t>(values_[row]) & kept_bits_) | added_bits_);
  }

 private:
  const float* values_;
  uint32_t kept_bits_ = ~0U;
  uint32_t added_bits_ = 0;
};

inline double TotalWeight(Context context, const Rows& rows) {
  const int64_t count = View<const float>(rows.labels).rows();
  if (View<const float>(rows.weights).empty()) return static_cast<double>(count);
  return Sum(context, count, Weights(rows));
}

// Some rows of an array whose columns are contiguous, in a form that shows the compiler as much.
template <class T>
GRAFT_HD inline View<T> Batch(View<T> all, int64_t first, int64_t count) {
  return {all.data() + first, count, all.columns(), 1, all.column_stride(), all.device()};
}

// Throws for the first row with a label that `accepts` refuses. `wanted` is as in "above 0".
template <class Accepts>
void RequireLabels(Context context, View<const float> labels, const Accepts& accepts,
                   const std::string& wanted) {
  const int64_t targets = labels.columns();
  Least first;  // of the cells, numbered row by row
  for (int64_t target = 0; target < targets; ++target) {
    const float* column = labels.Column(target);
    first.Merge(Reduce<Least>(context, labels.rows(), [=] GRAFT_HD(int64_t row) {
      return Least{accepts(column[row]) ? Least::kNone : row * targets + target};
    }));
  }
  if (first.value == Least::kNone) return;
  const int64_t row = first.value / targets;
  float label = 0;
  context.Copy(&label, &labels(row, first.value % targets), 1);
  context.Wait();
  char text[32];
  char* end = std::to_chars(text, text + sizeof text, label).ptr;
  throw Error("the label of row " + std::to_string(row) + " is " + std::string(text, end) +
              ", but labels must be " + wanted + " (rows count from 0)");
}

// Throws unless the rows' shape and labels are of this kind.
inline void RequireRows(Context context, const Rows& rows, Labels kind) {
  const int64_t targets = View<const float>(rows.labels).columns();
  const int64_t outputs = View<const float>(rows.margins).columns();
  if (kind == Labels::kClasses ? targets != 1 || outputs < 2 : targets != outputs) {
    throw Error("a row has " + std::to_string(targets) + " label(s) and " +
                std::to_string(outputs) + " output(s), but this takes " +
                (kind == Labels::kClasses
                     ? "one label and an output a class (for two classes, see binary:logistic, "
                       "logloss and error)"
                     : "an output a label (for several classes, see multi:softprob, mlogloss and "
                       "merror)"));
  }
  if (kind == Labels::kBinary) {
    const auto is_binary = [] GRAFT_HD(float label) { return label >= 0 && label <= 1; };
    RequireLabels(context, rows.labels, is_binary, "from 0 to 1");
  } else if (kind == Labels::kClasses) {
    const auto last = static_cast<float>(outputs - 1);
    const auto is_class = [=] GRAFT_HD(float label) {
      return label == static_cast<float>(static_cast<int32_t>(Min(Max(0.0F, label), last)));
    };
    RequireLabels(context, rows.labels, is_class,
                  "whole numbers from 0 to " + std::to_string(outputs - 1));
  }
}

}  // namespace graft
