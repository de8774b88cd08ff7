#include "oracle/search.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace graft::oracle {
namespace {

using tree::Penalties;
using tree::Sums;

// The categories that have rows. One that is too light to be a child weighs zero.
std::vector<int32_t> ByWeight(const std::vector<Sums>& bins, const Penalties& penalties) {
  std::vector<int32_t> categories;
  for (int32_t bin = 0; bin < std::ssize(bins); ++bin) {
    if (!bins[bin].empty()) categories.push_back(bin);
  }
  std::ranges::stable_sort(categories, {}, [&](int32_t bin) {
    const bool light = static_cast<double>(bins[bin].h) < penalties.least();
    return light ? 0 : static_cast<float>(penalties.Weight(bins[bin]));
  });
  return categories;
}

// How far the categories' gradients are from their shares, by Hessian, of the node's.
int64_t Unevenness(const Histogram& histogram) {
  const auto g = static_cast<double>(histogram.node.total.g);
  const auto h = static_cast<double>(histogram.node.total.h);
  int64_t sum = 0;
  for (const Sums& bin : histogram.bins) {
    const double expected = h > 0 ? static_cast<double>(bin.h) / h * g : 0;
    sum += static_cast<int64_t>(std::abs(static_cast<double>(bin.g) - expected) / 2);
  }
  return sum;
}

// Sends bins right one by one, and tries each state with the missing values on either side.
class Sweep {
 public:
  Sweep(const Task& task, const Penalties& penalties, const std::vector<Histogram>& outputs,
        Split split, const Offer& offer)
      : task_(task),
        penalties_(penalties),
        outputs_(outputs),
        right_(outputs.size()),
        split_(std::move(split)),
        offer_(offer) {}

  void SendRight(int32_t bin) {
    for (size_t k = 0; k < outputs_.size(); ++k) right_[k] += outputs_[k].bins[bin];
    if (task_.features[split_.feature].categorical) split_.categories.push_back(bin);
    split_.bin = bin;
    for (const bool missing_left : {false, true}) {
      split_.missing_left = missing_left;
      split_.score = Score();
      if (split_.score > 0) offer_(split_);
    }
  }

 private:
  double Score() const {
    double gain = 0;
    double left_h = 0;
    double right_h = 0;
    for (size_t k = 0; k < outputs_.size(); ++k) {
      const tree::Target& node = outputs_[k].node;
      const Sums right = split_.missing_left ? right_[k] : right_[k] + outputs_[k].missing;
      const Sums left = node.total - right;
      if (IsPlain(task_)) return penalties_.Score(left, right);
      gain += penalties_.Gain(node, penalties_.Weight(node.total, node.bounds), left,
                              DirectionOf(task_, split_));
      left_h += static_cast<double>(left.h);
      right_h += static_cast<double>(right.h);
    }
    return std::min(left_h, right_h) >= penalties_.least() * static_cast<double>(outputs_.size())
               ? gain
               : 0;
  }

  const Task& task_;
  const Penalties& penalties_;
  const std::vector<Histogram>& outputs_;
  std::vector<Sums> right_;
  Split split_;
  const Offer& offer_;
};

}  // namespace

bool IsPlain(const Task& task) {
  return task.gradients.size() == 1 &&
         std::ranges::all_of(task.rules.directions, [](double one) { return one == 0; });
}

int DirectionOf(const Task& task, const Split& split) {
  const std::vector<double>& directions = task.rules.directions;
  return split.bin > 0 && split.feature < std::ssize(directions)
             ? static_cast<int>(directions[split.feature])
             : 0;
}

void Search(const Task& task, const Penalties& penalties, int32_t feature,
            const std::vector<Histogram>& outputs, const Offer& offer) {
  const auto bins = static_cast<int32_t>(outputs[0].bins.size());
  const Split none{.feature = feature};
  if (!task.features[feature].categorical ||
      DirectionOf(task, {.feature = feature, .bin = 1}) != 0) {
    Sweep sweep(task, penalties, outputs, none, offer);
    for (int32_t bin = bins - 1; bin >= 0; --bin) sweep.SendRight(bin);
    return;
  }
  if (bins < task.rules.max_cat_to_onehot || task.rules.symmetric()) {
    for (const int32_t category : ByWeight(outputs[0].bins, penalties)) {
      Sweep(task, penalties, outputs, none, offer).SendRight(category);
    }
    return;
  }
  std::vector<int32_t> categories =
      ByWeight(std::ranges::max_element(outputs, {}, Unevenness)->bins, penalties);
  for (const bool heavy_end : {false, true}) {
    Sweep sweep(task, penalties, outputs, {.feature = feature, .heavy_end = heavy_end}, offer);
    const int64_t count = std::min(std::ssize(categories), task.rules.max_cat_threshold - 1);
    for (const int32_t category : std::span(categories).first(count)) sweep.SendRight(category);
    std::ranges::reverse(categories);
  }
}

}  // namespace graft::oracle
