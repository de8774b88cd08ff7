// The user's parameters, and a component's configuration once they have been checked.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "graft/abi/plugin.h"
#include "graft/base.h"
#include "graft/registry.h"

namespace graft {

// Names and values, as in {{"max_depth", "8"}, {"device", "cuda"}}.
using Parameters = std::vector<std::pair<std::string, std::string>>;

// Every parameter that a component declares, under its main name, in its one canonical spelling.
struct Configuration {
  std::string name;
  Parameters parameters;
};

// Takes from `given` the parameters that the component declares. Throws if one is out of range.
GRAFT_API Configuration Configure(const GraftComponent& component, const Parameters& given);

GRAFT_API std::string ToJson(const Configuration& configuration);
GRAFT_API Configuration ConfigurationFromJson(std::string_view json);

// For help: the type, range and default, as in "a number, at least 0; default 0.3".
GRAFT_API std::string Describe(const GraftParameter& parameter);

// The parameters that the core itself takes, in training and in prediction.
GRAFT_API std::span<const GraftParameter> TrainingParameters();
GRAFT_API std::span<const GraftParameter> PredictionParameters();

}  // namespace graft
