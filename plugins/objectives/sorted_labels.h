// Order statistics of the labels. The ranks exchange only counts, never the labels themselves.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include "graft/buffer.h"
#include "graft/detail/indices.h"
#include "graft/sdk/rows.h"
#include "graft/sdk/scan.h"
#include "graft/sdk/sort.h"

namespace graft::objectives {

// A weight, in fixed point.
struct Units {
  int64_t value = 0;
  GRAFT_HD void Merge(const Units& other) { value += other.value; }
};

class SortedLabels {
 public:
  SortedLabels(Context context, const Rows& rows, double total_weight)
      : context_(context),
        scale_(ieee::PowerOfTwo<double>(61 - ieee::Exponent(total_weight))),
        keys_(context, RowCount(rows)),
        up_to_(context, RowCount(rows)),
        found_(context, 1) {
    Arrange(View<const float>(rows.labels).data(), Weights(rows));
  }

  // The least label that has this share of the weight at or below it.
  float AtShare(double share) const { return Reaching(share * WeightUpTo(~0U)); }

  // The least that has this much, found by bisection.
  float Reaching(double weight) const {
    constexpr float kMost = std::numeric_limits<float>::max();
    const auto falls_short = [&](uint32_t key) {
      const double reached = WeightUpTo(key);
      return reached == 0 || reached < weight;
    };
    uint32_t key = SortKey(-kMost);
    for (uint32_t end = SortKey(kMost); key < end;) {
      const uint32_t middle = key + (end - key) / 2;
      if (falls_short(middle)) {
        key = middle + 1;
      } else {
        end = middle;
      }
    }
    const uint32_t zero = SortKey(0);
    return key >= zero ? BitCast<float>(key - zero) : -BitCast<float>(zero - key);
  }

  // nvcc takes a kernel's body only from a public function, so these two are.

  void Arrange(const float* labels, Weights weights) {
    uint64_t* keys = keys_.data();
    ForEach(context_, keys_.size(), [=] GRAFT_HD(int64_t row) {
      keys[row] = uint64_t{SortKey(labels[row])} << kRowBits | row;
    });
    Buffer<uint64_t> spare(context_);
    Sort(context_, keys_, spare, kRowBits);
    keys = keys_.data();
    const double scale = scale_;
    const auto units = [=] GRAFT_HD(int64_t place) {
      const double weight = weights(static_cast<uint32_t>(keys[place]));
      return Units{static_cast<int64_t>(std::ceil(weight * scale))};
    };
    Scan<Units>(context_, keys_.size(), units, StoreIn<Units>{up_to_.data()});
  }

  // Of the labels whose SortKey is at most this.
  double WeightUpTo(uint32_t key) const {
    const uint64_t* keys = keys_.data();
    const Units* up_to = up_to_.data();
    Units* found = found_.data();
    const auto count = static_cast<uint32_t>(keys_.size());
    ForEach(context_, 1, [=] GRAFT_HD(int64_t) {
      const uint32_t end =
          PartitionPoint(0U, count, [=](uint32_t at) { return keys[at] >> kRowBits <= key; });
      *found = end == 0 ? Units{} : up_to[end - 1];
    });
    return static_cast<double>(OverAllRows(context_, Fetch(context_, found)).value) / scale_;
  }

 private:
  static constexpr int kRowBits = 32;  // A key is a label above a row's number.

  Context context_;
  double scale_;
  Buffer<uint64_t> keys_;  // rising
  Buffer<Units> up_to_;    // each key and those before it
  Buffer<Units> found_;
};

}  // namespace graft::objectives
