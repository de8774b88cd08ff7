// The parameters that list which quantiles or expectiles a model predicts, one an output.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "graft/base.h"
#include "graft/declarations.h"

namespace graft::objectives {

// `Parameter` has a kName and kHelp.
template <class Parameter>
struct Levels {
  std::vector<double> given;

  void Declare(Declarations& declare) {
    declare(given, Parameter::kName, Parameter::kHelp).AtLeast(0).AtMost(1);
  }

  std::vector<float> Checked() const {
    const std::string name = Parameter::kName;
    if (given.empty()) throw Error(name + " is needed, as in " + name + "=0.1,0.5,0.9");
    if (!std::is_sorted(given.begin(), given.end())) throw Error(name + " must be in rising order");
    return {given.begin(), given.end()};
  }
};

struct QuantileAlpha {
  static constexpr const char* kName = "quantile_alpha";
  static constexpr const char* kHelp = "The quantiles to predict, in rising order.";
};

struct ExpectileAlpha {
  static constexpr const char* kName = "expectile_alpha";
  static constexpr const char* kHelp = "The expectiles to predict, in rising order.";
};

using QuantileLevels = Levels<QuantileAlpha>;
using ExpectileLevels = Levels<ExpectileAlpha>;

}  // namespace graft::objectives
