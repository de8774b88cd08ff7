#include "parameter_help.h"

#include <fmt/core.h>

#include <set>
#include <span>
#include <string_view>

#include "graft/parameters.h"

namespace graft::command {
namespace {

// The core's parameters, and then those of each component that `takes_part`. Every device declares
// the same ones, so the CPU's stand for all, and no GPU's plugin is opened.
std::string DescribeAll(std::span<const GraftParameter> core, Registry& registry,
                        bool (*takes_part)(const Component&)) {
  std::string text;
  std::set<std::string_view> listed;
  const auto list = [&](std::span<const GraftParameter> parameters) {
    for (const GraftParameter& parameter : parameters) {
      if (!listed.insert(parameter.name).second) continue;
      const std::string aliases =
          *parameter.aliases == '\0' ? "" : fmt::format(" (or {})", parameter.aliases);
      text += fmt::format("  {}{}: {}\n      {}\n", parameter.name, aliases, Describe(parameter),
                          parameter.help);
    }
  };
  list(core);
  for (const Component* component : registry.Components("cpu")) {
    if (takes_part(*component)) {
      list({component->parameters, static_cast<size_t>(component->parameter_count)});
    }
  }
  return text;
}

}  // namespace

std::string DescribeTrainingParameters(Registry& registry) {
  return DescribeAll(TrainingParameters(), registry, [](const Component&) { return true; });
}

std::string DescribePredictionParameters(Registry& registry) {
  return DescribeAll(PredictionParameters(), registry, [](const Component& component) {
    return component.interface_id == GRAFT_PREDICTOR || component.interface_id == GRAFT_METRIC;
  });
}

}  // namespace graft::command
