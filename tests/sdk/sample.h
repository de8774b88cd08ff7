// Rows that a test writes down, and the calls that hand them to an objective or a metric.
#pragma once

#include <bit>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "graft/buffer.h"
#include "graft/runtime.h"

namespace graft::test {

// Labels and margins are listed column by column.
struct Sample {
  std::vector<float> labels;
  std::vector<float> margins;
  std::vector<float> weights = {};
  int64_t targets = 1;
  Link link = Link::kIdentity;

  int64_t rows() const { return std::ssize(labels) / targets; }

  Sample Weighted(std::vector<float> by) const {
    return {labels, margins, std::move(by), targets, link};
  }
};

// Weighted rows, enough for several tasks on a CPU and for a GPU block that is not full. With one
// output the labels are 0 or 1, and with more they are classes.
inline Sample RandomSample(int64_t outputs, int64_t rows = 70'001) {
  std::mt19937 random(outputs);
  std::uniform_real_distribution<float> margin(-8, 8);
  std::lognormal_distribution<float> weight(0, 3);
  Sample sample{{}, {}, {}, 1, outputs == 1 ? Link::kLogistic : Link::kSoftmax};
  for (int64_t row = 0; row < rows; ++row) {
    sample.labels.push_back(static_cast<float>(random() % (outputs == 1 ? 2 : outputs)));
    sample.weights.push_back(weight(random));
  }
  for (int64_t cell = 0; cell < rows * outputs; ++cell) sample.margins.push_back(margin(random));
  return sample;
}

// Laid out as the margins are.
struct Slopes {
  std::vector<float> gradients;
  std::vector<float> hessians;
};

inline std::vector<uint32_t> Bits(const std::vector<float>& values) {
  std::vector<uint32_t> bits;
  bits.reserve(values.size());
  for (const float value : values) bits.push_back(std::bit_cast<uint32_t>(value));
  return bits;
}

// A sample, copied to a device.
class SampleOn {
 public:
  SampleOn(const std::string& device, const Sample& sample, const Host& host = {})
      : runtime_(device, host),
        count_(sample.rows()),
        labels_(runtime_.context(), sample.labels),
        weights_(runtime_.context(), sample.weights),
        margins_(runtime_.context(), sample.margins),
        rows_{sizeof(Rows),
              ViewOf(labels_),
              ViewOf(weights_),
              ViewOf(margins_),
              static_cast<int32_t>(sample.link),
              {},
              {},
              {}} {
    runtime_.context().Wait();
  }

  std::vector<float> Start(const std::string& objective, const Parameters& parameters = {}) const {
    std::vector<float> scores(margins_.size() / count_);
    runtime_.MakeObjective(objective, parameters)->Start(rows_, scores);
    return scores;
  }

  Slopes Differentiate(const std::string& objective, const Parameters& parameters = {}) const {
    const Buffer<float> gradients(runtime_.context(), margins_.size());
    const Buffer<float> hessians(runtime_.context(), margins_.size());
    runtime_.MakeObjective(objective, parameters)
        ->Differentiate(rows_, 0, {ViewOf(gradients), ViewOf(hessians)});
    return {gradients.Download(), hessians.Download()};
  }

  double Evaluate(const std::string& metric, const Parameters& parameters = {}) const {
    return runtime_.MakeMetric(metric, parameters)->Evaluate(rows_);
  }

 private:
  View<float> ViewOf(const Buffer<float>& buffer) const {
    if (buffer.size() == 0) return {};
    return View<float>::ColumnMajor(buffer.data(), count_, buffer.size() / count_,
                                    runtime_.context().device());
  }

  Runtime runtime_;
  int64_t count_;
  Buffer<float> labels_;
  Buffer<float> weights_;
  Buffer<float> margins_;
  Rows rows_;
};

}  // namespace graft::test
