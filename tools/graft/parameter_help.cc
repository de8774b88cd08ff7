#include "parameter_help.h"

#include <fmt/core.h>

#include <functional>
#include <set>
#include <span>
#include <string_view>

#include "declared.h"

namespace graft::command {
namespace {

// The core's parameters, and then those of each component that `takes_part`.
std::string DescribeAll(std::span<const GraftParameter> core, Registry& registry,
                        const std::function<bool(const Component&)>& takes_part) {
  std::string text;
  std::set<std::string_view> listed;
  for (const auto [parameter, component] : AllDeclarations(core, registry)) {
    if (component != nullptr && !takes_part(*component)) continue;
    if (!listed.insert(parameter->name).second) continue;
    const std::string aliases =
        *parameter->aliases == '\0' ? "" : fmt::format(" (or {})", parameter->aliases);
    text += fmt::format("  {}{}: {}\n      {}\n", parameter->name, aliases, Describe(*parameter),
                        parameter->help);
  }
  return text;
}

}  // namespace

std::string DescribeTrainingParameters(Registry& registry) {
  return DescribeAll(TrainingParameters(), registry, std::not_fn(IsReader));
}

std::string DescribePredictionParameters(Registry& registry) {
  return DescribeAll(PredictionParameters(), registry, [](const Component& component) {
    return component.interface_id == GRAFT_PREDICTOR || component.interface_id == GRAFT_METRIC;
  });
}

std::string DescribeReaderParameters(Registry& registry) {
  std::string text;
  for (const Component* reader : registry.Components("cpu")) {
    if (!IsReader(*reader) || reader->parameter_count == 0) continue;
    text += fmt::format("\nParameters of the reader {}, given as name=value:\n", reader->name);
    text += DescribeAll({}, registry, [&](const Component& one) { return &one == reader; });
  }
  return text;
}

}  // namespace graft::command
