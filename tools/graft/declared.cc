#include "declared.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "console.h"
#include "graft/internal/components.h"

namespace graft::command {

std::vector<Declaration> AllDeclarations(std::span<const GraftParameter> core, Registry& registry) {
  std::vector<Declaration> all;
  for (const GraftParameter& parameter : core) all.push_back({&parameter, nullptr});
  for (const Component* component : registry.Components("cpu")) {
    for (const GraftParameter& parameter : DeclaredBy(*component)) {
      all.push_back({&parameter, component});
    }
  }
  return all;
}

bool IsReader(const Component& component) {
  const auto is_extension = [](const std::string& alias) { return alias.starts_with('.'); };
  return component.interface_id == GRAFT_MATRIX &&
         std::ranges::any_of(SplitList(component.aliases), is_extension);
}

Parameters TakeReaderParameters(Parameters& given, std::span<const Component* const> readers,
                                Registry& registry) {
  if (given.empty()) return {};  // and no backend need be opened
  const std::vector<Declaration> all = AllDeclarations(TrainingParameters(), registry);
  Parameters taken;
  for (const auto& item : std::exchange(given, {})) {
    bool in_use = false;
    bool idle = false;
    bool for_other = false;
    for (const auto [parameter, component] : all) {
      if (!IsCalled(item.first, parameter->name, parameter->aliases)) continue;
      if (std::ranges::count(readers, component) > 0) {
        in_use = true;
      } else {
        (component != nullptr && IsReader(*component) ? idle : for_other) = true;
      }
    }
    if (in_use) taken.push_back(item);
    if (for_other || (!in_use && !idle)) {
      given.push_back(item);
    } else if (!in_use) {
      Log(LogLevel::kWarning,
          fmt::format("the parameter \"{}\" has no effect on a file of the format {}", item.first,
                      readers.front()->name));
    }
  }
  return taken;
}

}  // namespace graft::command
