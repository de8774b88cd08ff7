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

// Labels, margins and bounds are listed column by column.
struct Sample {
  std::vector<float> labels;
  std::vector<float> margins;
  std::vector<float> weights = {};
  int64_t targets = 1;
  Link link = Link::kIdentity;
  std::vector<float> bounds = {};
  std::vector<int64_t> groups = {};  // where each starts, and the end
  std::vector<int64_t> origins = {};

  int64_t rows() const {
    return labels.empty() ? std::ssize(bounds) / 2 : std::ssize(labels) / targets;
  }

  Sample Weighted(std::vector<float> by) const {
    Sample weighted = *this;
    weighted.weights = std::move(by);
    return weighted;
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

// Queries of these sizes, each with a weight, and grades below `grades`. Some margins tie.
inline Sample RandomQueries(const std::vector<int64_t>& sizes, uint32_t grades) {
  std::mt19937 random(grades);
  Sample sample{.labels = {}, .margins = {}, .groups = {0}};
  for (const int64_t size : sizes) {
    for (int64_t row = 0; row < size; ++row) {
      sample.labels.push_back(static_cast<float>(random() % grades));
      sample.margins.push_back(static_cast<float>(random() % 400) / 100);
    }
    sample.weights.resize(sample.labels.size(), static_cast<float>(1 + random() % 4));
    sample.groups.push_back(sample.rows());
  }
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
        bounds_(runtime_.context(), sample.bounds),
        groups_(runtime_.context(), sample.groups),
        origins_(sample.origins),
        rows_{sizeof(Rows),
              ViewOf(labels_),
              ViewOf(weights_),
              ViewOf(margins_),
              static_cast<int32_t>(sample.link),
              ViewOf(bounds_),
              View<const int64_t>(groups_.data(), groups_.size(), 1, runtime_.context().device()),
              View<const int64_t>(origins_.data(), std::ssize(origins_))} {
    runtime_.context().Wait();
  }

  std::vector<float> Start(const std::string& objective, const Parameters& parameters = {}) const {
    std::vector<float> scores(margins_.size() / count_);
    runtime_.MakeObjective(objective, parameters)->Start(rows_, scores);
    return scores;
  }

  // Those of the last round. The margins stay as they are.
  Slopes Differentiate(const std::string& name, const Parameters& parameters = {},
                       int64_t rounds = 1) const {
    const Buffer<float> gradients(runtime_.context(), margins_.size());
    const Buffer<float> hessians(runtime_.context(), margins_.size());
    const auto objective = runtime_.MakeObjective(name, parameters);
    std::vector<float> scores(margins_.size() / count_);
    objective->Start(rows_, scores);
    for (int64_t round = 0; round < rounds; ++round) {
      objective->Differentiate(rows_, round, {ViewOf(gradients), ViewOf(hessians)});
    }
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
  Buffer<float> bounds_;
  Buffer<int64_t> groups_;
  std::vector<int64_t> origins_;
  Rows rows_;
};

}  // namespace graft::test
