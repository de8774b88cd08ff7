// A plugin through which the tests run the SDK's parts on each device.
#include <cstdint>

#include "graft/sdk/plugin.h"
#include "graft/sdk/row_metric.h"
#include "graft/sdk/row_objective.h"

namespace graft::test {

struct FloatMaths : RowLoss {
  GRAFT_HD Derivatives operator()(float x, float /*label*/) const { return {Exp(x), Log(x)}; }
};

// Gives the lowest 23 bits of each result, as a whole number.
struct DoubleMaths : RowLoss {
  GRAFT_HD static float LowBits(double x) {
    return static_cast<float>(BitCast<uint64_t>(x) % (1 << 23));
  }
  GRAFT_HD Derivatives operator()(double x, float /*label*/) const {
    return {LowBits(Exp(x)), LowBits(Log(x))};
  }
};

struct Shifted : RowScore {
  double shift = 0;

  void Declare(Declarations& declare) { declare(shift, "shift", "Is added to each prediction."); }
  GRAFT_HD double operator()(float prediction, float /*label*/) const { return prediction + shift; }
};

struct Total {
  int64_t value = 0;
  GRAFT_HD void Merge(const Total& other) { value += other.value; }
};

// Digits in base 3, modulo 2^32. Merging is associative, but not commutative.
struct Numeral {
  uint32_t value = 0;
  uint32_t place = 1;
  GRAFT_HD void Merge(const Numeral& next) {
    value = value * next.place + next.value;
    place *= next.place;
  }
};

double SumOfProducts(Context context, int64_t count, const float* labels, const float* margins) {
  return Sum(context, count,
             [=] GRAFT_HD(int64_t row) { return double{labels[row]} * margins[row]; });
}

double TotalOfLabels(Context context, int64_t count, const float* labels, const float*) {
  const auto label = [=] GRAFT_HD(int64_t row) { return Total{static_cast<int64_t>(labels[row])}; };
  return static_cast<double>(Reduce<Total>(context, count, label).value);
}

double NumeralOfLabels(Context context, int64_t count, const float* labels, const float*) {
  const auto digit = [=] GRAFT_HD(int64_t row) {
    return Numeral{static_cast<uint32_t>(labels[row]), 3};
  };
  return ReduceInOrder<Numeral>(context, count, digit).value;
}

template <double (*kFunction)(Context, int64_t, const float*, const float*)>
class Probe final : public Metric {
 public:
  static constexpr bool kHigherIsBetter = false;

  explicit Probe(Context context) : context_(context) {}

  double Evaluate(const Rows& rows) override {
    const View<const float> labels = rows.labels;
    return kFunction(context_, labels.rows(), labels.data(),
                     View<const float>(rows.margins).data());
  }

 private:
  Context context_;
};

}  // namespace graft::test

GRAFT_PLUGIN(plugin) {
  using namespace graft;
  using namespace graft::test;
  plugin.Add<RowObjective<FloatMaths>>({.name = "float_maths"});
  plugin.Add<RowObjective<DoubleMaths>>({.name = "double_maths"});
  plugin.Add<RowMetric<Shifted>>({.name = "shifted"});
  plugin.Add<Probe<SumOfProducts>>({.name = "sum_of_products"});
  plugin.Add<Probe<TotalOfLabels>>({.name = "total"});
  plugin.Add<Probe<NumeralOfLabels>>({.name = "numeral"});
}
