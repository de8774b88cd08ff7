// Squared error, with the fault that a parameter names.
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <random>

#include "graft/sdk/plugin.h"

namespace graft::test {

template <bool kHasLoss>
class Faulty final : public Objective {
 public:
  static constexpr ObjectiveTraits kTraits{.has_loss = kHasLoss};

  struct Options {
    std::string fault = "none";
    void Declare(Declarations& declare) {
      declare(fault, "fault", "What goes wrong.")
          .OneOf(
              "none,sign,scale,tail,hessian,hessian_sign,nan,unwritten,start,random,throw,throw_"
              "int,crash,exit");
    }
  };

  Faulty(Context /*context*/, const Options& options) : fault_(options.fault) {}

  void Start(const Rows& /*rows*/, std::span<float> scores) override {
    scores[0] = fault_ == "start" ? NAN : 0;
  }

  void Differentiate(const Rows& rows, int64_t /*round*/, const Gradients& out) override {
    if (fault_ == "throw") throw std::logic_error("out of cheese");
    if (fault_ == "throw_int") throw 7;
    if (fault_ == "crash") std::raise(SIGSEGV);
    if (fault_ == "exit") std::exit(0);
    const View<float> gradients = out.gradients;
    const View<float> hessians = out.hessians;
    const float slope = fault_ == "sign" ? -1 : fault_ == "scale" ? 1.05F : 1;
    const float curvature = fault_ == "hessian" ? 2 : fault_ == "hessian_sign" ? -1 : 1;
    for (int64_t row = fault_ == "unwritten" ? 1 : 0; row < gradients.rows(); ++row) {
      const float error = Residual(rows, row);
      gradients(row) =
          Weight(rows, row) * slope * (fault_ == "tail" && error > 5.5F ? 5.5F : error);
      hessians(row) = Weight(rows, row) * curvature;
    }
    if (fault_ == "nan") gradients(1) = NAN;
    if (fault_ == "random") gradients(1) = static_cast<float>(std::random_device()());
  }

  void Loss(const Rows& rows, View<float> out) override {
    for (int64_t row = 0; row < out.rows(); ++row) {
      out(row) = Weight(rows, row) * Residual(rows, row) * Residual(rows, row) / 2;
    }
  }

 private:
  static float Residual(const Rows& rows, int64_t row) {
    return View<float>(rows.margins)(row) - View<float>(rows.labels)(row);
  }
  static float Weight(const Rows& rows, int64_t row) {
    return View<float>(rows.weights).empty() ? 1 : View<float>(rows.weights)(row);
  }

  std::string fault_;
};

}  // namespace graft::test

GRAFT_PLUGIN(plugin) {
  plugin.Add<graft::test::Faulty<true>>({.name = "faulty"});
  plugin.Add<graft::test::Faulty<false>>({.name = "lossless"});
}
