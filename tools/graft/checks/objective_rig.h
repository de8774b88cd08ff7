// An objective on seeded rows, with its inputs and outputs in host memory.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "checks/subject.h"
#include "graft/buffer.h"

namespace graft::command {

// Arrays hold one output's rows after another's.
class ObjectiveRig {
 public:
  static constexpr int64_t kRows = 40'000;  // enough to be shared among threads

  struct Slopes {
    std::vector<float> gradients;
    std::vector<float> hessians;
  };

  // Tries wider ranges of labels first, and keeps the first that the objective accepts. If there is
  // none, it tries rows in groups.
  explicit ObjectiveRig(const Subject& subject, int threads = 0);

  const GraftObjectiveTable& table() const { return table_; }
  const LabelRange& range() const { return range_; }
  bool grouped() const { return groups_.size() > 0; }
  std::vector<float> labels() const { return labels_.Download(); }
  const std::vector<float>& start_scores() const { return start_scores_; }
  const std::vector<float>& margins() const { return margins_; }

  // What the objective leaves unwritten is NaN.
  Slopes Differentiate(const std::vector<float>& margins);
  std::vector<float> Losses(const std::vector<float>& margins);

  // As in "at margin 0.5, label 1 and weight 2".
  std::string Where(int64_t item) const;
  // The end of a message about a failure that negative labels may have caused.
  std::string LabelHint() const;

 private:
  void Group();
  void Start(const LabelRange& range);
  View<float> ViewOf(const Buffer<float>& buffer) const;
  Buffer<float> Unwritten(int64_t count) const;
  Rows RowsAt(const std::vector<float>& margins);

  Runtime runtime_;
  GraftObjectiveTable table_;
  std::unique_ptr<Objective> objective_;
  LabelRange range_;
  std::vector<float> start_scores_;
  std::vector<float> margins_;
  Buffer<float> labels_;
  Buffer<float> weights_;
  Buffer<int64_t> groups_;
  Buffer<float> device_margins_;
};

}  // namespace graft::command
