// Losses as people write them, right and wrong, for `graft check-plugin` to tell apart.
#include <cmath>
#include <optional>

#include "graft/sdk/groups.h"
#include "graft/sdk/plugin.h"
#include "graft/sdk/row_objective.h"

namespace graft::test {

struct UncheckedPoisson : RowLoss {
  static float StartScore(float mean_label) { return Log(mean_label - 0.1F); }
  static float Value(float margin, float label) { return Exp(margin) - label * margin; }
  Derivatives operator()(float margin, float label) const {
    return {Exp(margin) - label, Exp(margin)};
  }
};

struct Poisson : UncheckedPoisson {
  static bool Accepts(float label) { return label >= 0; }
  static constexpr const char* kAccepted = "at least 0";
};

template <int kTailSign>
struct Huber : RowLoss {
  static constexpr float kDelta = 10;
  double unused = 0;
  void Declare(Declarations& declare) {
    declare(unused, "reg_alpha", "An alias of the updater's.");
  }

  static float Value(float margin, float label) {
    const float size = std::abs(margin - label);
    return size < kDelta ? size * size / 2 : kDelta * (size - kDelta / 2);
  }
  Derivatives operator()(float margin, float label) const {
    const float error = margin - label;
    if (std::abs(error) < kDelta) return {error, 1};
    return {kTailSign * std::copysign(kDelta, error), 0.001F};
  }
};

struct Likelihood : RowLoss {
  static float Value(float margin, float label) { return -(margin - label) * (margin - label) / 2; }
  Derivatives operator()(float margin, float label) const { return {label - margin, -1}; }
};

struct Flat : RowLoss {
  static constexpr ObjectiveTraits kTraits{.surrogate_hessian = true};
  static float Value(float margin, float label) { return std::abs(margin - label); }
  Derivatives operator()(float margin, float label) const {
    return {std::copysign(1.0F, margin - label), 0};
  }
};

// It means to raise the rows whose labels are above their query's first.
class UpsideDownRanking final : public Objective {
 public:
  static constexpr ObjectiveTraits kTraits{.surrogate_hessian = true};

  explicit UpsideDownRanking(Context context) : context_(context) {}

  void Start(const Rows& rows, std::span<float> scores) override {
    groups_.emplace(context_, rows);
    scores[0] = 0;
  }

  void Differentiate(const Rows& rows, int64_t /*round*/, const Gradients& out) override {
    const float* labels = SingleLabels(rows);
    const GroupsView queries = groups_.value().view();
    WriteWeighted(context_, rows, out, 0, [=](int64_t row) {
      return Derivatives{labels[row] - labels[queries.Around(row).begin], 1};
    });
  }

 private:
  Context context_;
  std::optional<Groups> groups_;
};

}  // namespace graft::test

GRAFT_PLUGIN(plugin) {
  using namespace graft;
  using namespace graft::test;
  plugin.Add<RowObjective<Poisson>>({.name = "poisson"});
  plugin.Add<RowObjective<UncheckedPoisson>>({.name = "unchecked"});
  plugin.Add<RowObjective<Huber<1>>>({.name = "huber"});
  plugin.Add<RowObjective<Huber<-1>>>({.name = "wrong_tail"});
  plugin.Add<RowObjective<Likelihood>>({.name = "likelihood"});
  plugin.Add<RowObjective<Flat>>({.name = "flat"});
  plugin.Add<UpsideDownRanking>({.name = "upside_down"});
}
