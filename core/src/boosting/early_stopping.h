#pragma once

#include <cmath>
#include <cstdint>

namespace graft {

// Follows one score. A tie is no improvement, and an undefined score is never the best.
class EarlyStopping {
 public:
  explicit EarlyStopping(bool higher_is_better) : sign_(higher_is_better ? -1 : 1) {}

  void Observe(int64_t rounds, double score) {
    if (std::isnan(score) || (best_rounds_ > 0 && sign_ * score >= best_loss_)) return;
    best_loss_ = sign_ * score;
    best_rounds_ = rounds;
  }

  // Starts afresh, to follow another score.
  void Forget() { best_rounds_ = 0; }

  // How many rounds the best model has, or 0 while no score has been defined.
  int64_t best_rounds() const { return best_rounds_; }

  bool ShouldStop(int64_t rounds, int64_t patience) const {
    return patience > 0 && best_rounds_ > 0 && rounds - best_rounds_ >= patience;
  }

 private:
  double sign_;
  double best_loss_ = 0;
  int64_t best_rounds_ = 0;
};

}  // namespace graft
