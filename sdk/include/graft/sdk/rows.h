// What objectives and metrics both do with their rows: read them, check them and weigh them.
#pragma once

#include <charconv>
#include <concepts>
#include <cstdint>
#include <string>

#include "graft/objective.h"
#include "graft/sdk/reduce.h"
#include "graft/sdk/sum.h"
#include "graft/view.h"

namespace graft {

inline int64_t RowCount(const Rows& rows) { return View<const float>(rows.margins).rows(); }

// Each row's weight, which is 1 where the rows have none. It then reads the margins and masks them
// out, because a load that depends on a condition keeps a loop from vectorising.
class Weights {
 public:
  explicit Weights(const Rows& rows) : values_(View<const float>(rows.weights).data()) {
    if (!View<const float>(rows.weights).empty()) return;
    values_ = View<const float>(rows.margins).data();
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
  const int64_t count = RowCount(rows);
  if (View<const float>(rows.weights).empty())
    return static_cast<double>(ShareOfRows(context, count).total);
  return Sum(context, count, Weights(rows));
}

inline float WeightedMean(Context context, const Rows& rows, const float* values) {
  const Weights weights(rows);
  const double sum = Sum(context, RowCount(rows),
                         [=] GRAFT_HD(int64_t row) { return double{weights(row)} * values[row]; });
  return static_cast<float>(sum / TotalWeight(context, rows));
}

// Some rows of an array whose columns are contiguous, in a form that shows the compiler as much.
template <class T>
GRAFT_HD inline View<T> Batch(View<T> all, int64_t first, int64_t count) {
  return {all.data() + first, count, all.columns(), 1, all.column_stride(), all.device()};
}

// The shortest text that reads back as this number.
template <std::floating_point T>
std::string NumberText(T number) {
  char text[32];
  return {text, std::to_chars(text, text + sizeof text, number).ptr};
}

// Throws, as in "the label of row 7 is -1, but labels must be above 0". The number is the one that
// the row has in the user's data.
[[noreturn]] inline void RefuseRow(const Rows& rows, int64_t row, const std::string& field,
                                   const std::string& value, const std::string& rule) {
  const View<const int64_t> origins = rows.origins;
  throw Error("the " + field + " of row " + std::to_string(origins.empty() ? row : origins(row)) +
              " is " + value + ", but " + rule + " (rows count from 0)");
}

// Throws for the first row with a label that `accepts` refuses. `wanted` is as in "above 0".
template <class Accepts>
void RequireLabels(Context context, const Rows& rows, const Accepts& accepts,
                   const std::string& wanted) {
  const View<const float> labels = rows.labels;
  int64_t first = Least::kNone;
  const float* label = nullptr;
  for (int64_t target = 0; target < labels.columns(); ++target) {
    const float* column = labels.Column(target);
    const int64_t found = FindFirst(context, Min(first, labels.rows()),
                                    [=] GRAFT_HD(int64_t row) { return !accepts(column[row]); });
    if (found == Least::kNone) continue;
    first = found;
    label = column + found;
  }
  if (label == nullptr) return;
  RefuseRow(rows, first, "label", NumberText(Fetch(context, label)), "labels must be " + wanted);
}

GRAFT_HD inline bool IsWholeUpTo(float label, float last) {
  return label == static_cast<float>(static_cast<int32_t>(Min(Max(0.0F, label), last)));
}

inline int64_t RequireTargets(const Rows& rows) {
  const View<const float> labels = rows.labels;
  if (labels.empty()) {
    throw Error(
        "this needs labels, but the rows have only bounds (give --label, or see "
        "survival:aft and aft-nloglik)");
  }
  return labels.columns();
}

// The labels, for a loss that takes one a row and has this many outputs.
inline const float* SingleLabels(const Rows& rows, int64_t outputs = 1) {
  const int64_t targets = RequireTargets(rows);
  const int64_t margins = View<const float>(rows.margins).columns();
  if (targets != 1 || margins != outputs) {
    throw Error("a row has " + std::to_string(targets) + " label(s) and " +
                std::to_string(margins) + " output(s), but this takes one label and " +
                std::to_string(outputs) + " output(s)");
  }
  return View<const float>(rows.labels).data();
}

// Throws unless the rows' shape and labels are of this kind.
inline void RequireRows(Context context, const Rows& rows, Labels kind) {
  const int64_t targets = RequireTargets(rows);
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
    RequireLabels(context, rows, is_binary, "from 0 to 1");
  } else if (kind == Labels::kClasses) {
    const auto last = static_cast<float>(outputs - 1);
    const auto is_class = [=] GRAFT_HD(float label) { return IsWholeUpTo(label, last); };
    RequireLabels(context, rows, is_class,
                  "whole numbers from 0 to " + std::to_string(outputs - 1));
  }
}

}  // namespace graft
