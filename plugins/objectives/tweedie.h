// The negative log-likelihood of a Tweedie variable of power p whose mean is e^margin:
// mean^(2 - p) / (2 - p) - label mean^(1 - p) / (1 - p). At 1 it is Poisson's, and at 2 gamma's.
#pragma once

#include <string>

#include "poisson.h"

namespace graft::objectives {

struct TweediePower {
  double power = 1.5;

  void Declare(Declarations& declare) {
    declare(power, "tweedie_variance_power", "The variance grows as the mean to this power.")
        .AtLeast(1)
        .AtMost(2);
  }

  GRAFT_HD double Loss(double log_mean, double label) const {
    return Integral(log_mean, 2 - power) - label * Integral(log_mean, 1 - power);
  }

 private:
  // Of e^(rate x).
  GRAFT_HD static double Integral(double x, double rate) {
    return ieee::Select(rate == 0, x, Exp(rate * x) / rate);
  }
};

struct Tweedie : NonNegative, TweediePower {
  static constexpr ObjectiveTraits kTraits{.link = Link::kExp, .default_metric = "tweedie-nloglik"};

  std::string DefaultMetric() const { return "tweedie-nloglik@" + NumberText(power); }

  GRAFT_HD float Value(float margin, float label) const {
    return static_cast<float>(Loss(margin, label));
  }

  GRAFT_HD Derivatives operator()(float margin, float label) const {
    const auto p = static_cast<float>(power);
    const float rising = Exp((2 - p) * margin);
    const float falling = label * Exp((1 - p) * margin);
    return {rising - falling, (2 - p) * rising + (p - 1) * falling};
  }
};

}  // namespace graft::objectives
