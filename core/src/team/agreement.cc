#include "graft/internal/agreement.h"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "graft/detail/fail.h"
#include "graft/detail/wire.h"
#include "graft/internal/parameter_names.h"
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

void RequireSameOnAll(const Team& team, const Parameters& settings) {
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
  RequireSameOnAll(team, settings);
}

void RequireSameFile(const Team& team, const MatrixRequest& request, Parameters parameters) {
  for (const ColumnUse& use : request.uses) {
    parameters.emplace_back(fmt::format("use of \"{}\"", use.name),
                            std::to_string(static_cast<int>(use.role)));
  }
  RequireSameOnAll(team, parameters);
  std::error_code absent;  // The reader reports that.
  const std::vector<std::string> sizes =
      team.Gather(std::to_string(std::filesystem::file_size(request.path, absent)));
  const std::string unknown = std::to_string(UINTMAX_MAX);
  for (int rank = 1; rank < team.size(); ++rank) {
    if (sizes[rank] == sizes[0] || sizes[rank] == unknown || sizes[0] == unknown) continue;
    Fail(
        "the ranks must share one file, but it has {} bytes on rank 0 and {} on rank {} (for a "
        "file each, put {{rank}} in the path)",
        sizes[0], sizes[rank], rank);
  }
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
