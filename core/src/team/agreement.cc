#include "team/agreement.h"

#include <functional>
#include <map>
#include <string>

#include "fail.h"
#include "graft/detail/wire.h"
#include "parameters/options.h"

namespace graft {
namespace {

using Settings = std::map<std::string, std::string>;

Settings ByName(const std::string& packed) {
  Settings settings;
  for (const auto& [name, value] : wire::Unpack<Parameters>(packed)) {
    const auto [place, is_new] = settings.try_emplace(name, value);
    if (!is_new) place->second += ',' + value;
  }
  return settings;
}

std::string Shown(const Settings& settings, const std::string& name) {
  const auto found = settings.find(name);
  return found == settings.end() ? "no " + name : name + '=' + found->second;
}

}  // namespace

void RequireSame(const Team& team, const Parameters& settings) {
  if (team.size() == 1) return;
  const std::vector<std::string> all = team.Gather(wire::Pack(settings));
  const Settings first = ByName(all[0]);
  for (int rank = 1; rank < team.size(); ++rank) {
    const Settings other = ByName(all[rank]);
    for (const Settings* side : {&first, &other}) {
      for (const auto& [name, value] : *side) {
        if (Shown(first, name) == Shown(other, name)) continue;
        Fail("the ranks must be given the same, but rank 0 has {} and rank {} has {}",
             Shown(first, name), rank, Shown(other, name));
      }
    }
  }
}

void RequireSameParameters(const Team& team, const Parameters& given, Registry& registry) {
  if (team.size() == 1) return;
  Parameters settings;
  for (const auto& [name, value] : given) {
    const std::string main = MainName(name, registry);
    if (IsRecorded(main) || main == "process_type") settings.emplace_back(main, value);
  }
  RequireSame(team, settings);
}

void RequireSameModel(const Team& team, const Model& model) {
  if (team.size() == 1) return;
  const std::vector<std::string> all =
      team.Gather(wire::Pack(std::hash<std::string>()(ToUbjson(model))));
  for (int rank = 1; rank < team.size(); ++rank) {
    if (all[rank] != all[0]) Fail("ranks 0 and {} have different models", rank);
  }
}

}  // namespace graft
