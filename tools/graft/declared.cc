#include "declared.h"

#include <algorithm>
#include <set>
#include <sstream>

namespace graft::command {
namespace {

// What an alias stands for. Any other name is returned as it is.
std::string MainName(const std::string& name, Registry& registry) {
  for (const auto [parameter, component] : AllDeclarations(TrainingParameters(), registry)) {
    if (std::ranges::count(SplitList(parameter->aliases), name) > 0) return parameter->name;
  }
  return name;
}

}  // namespace

std::vector<Declaration> AllDeclarations(std::span<const GraftParameter> core, Registry& registry) {
  std::vector<Declaration> all;
  for (const GraftParameter& parameter : core) all.push_back({&parameter, nullptr});
  for (const Component* component : registry.Components("cpu")) {
    for (int64_t i = 0; i < component->parameter_count; ++i) {
      all.push_back({&component->parameters[i], component});
    }
  }
  return all;
}

void AddBeneath(const Parameters& others, Parameters& given, Registry& registry) {
  if (others.empty()) return;  // and no plugin need be opened
  std::set<std::string> settled;
  for (const auto& [name, value] : given) settled.insert(MainName(name, registry));
  for (const auto& other : others) {
    if (!settled.contains(MainName(other.first, registry))) given.push_back(other);
  }
}

std::string ValueOf(const Parameters& parameters, std::string_view name) {
  std::string last;
  for (const auto& [given, value] : parameters) {
    if (given == name) last = value;
  }
  return last;
}

std::vector<std::string> SplitList(const std::string& list) {
  std::vector<std::string> items;
  std::istringstream stream(list);
  for (std::string item; std::getline(stream >> std::ws, item, ',');) items.push_back(item);
  return items;
}

}  // namespace graft::command
