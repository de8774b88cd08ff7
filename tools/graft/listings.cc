// `graft plugins` and `graft devices`.
#include <fmt/core.h>

#include <filesystem>
#include <string>

#include "commands.h"
#include "console.h"

namespace graft::command {

void ShowPlugins(const Arguments& arguments) {
  Registry& registry = *arguments.host.registry;
  Print("Searched, in order:\n");
  for (const std::filesystem::path& directory : registry.directories()) {
    Print(fmt::format("  {}\n", directory.string()));
  }
  const std::vector<Clash> clashes = registry.Clashes();
  if (registry.Files().empty()) Print("\nThere are no plugins there.\n");
  for (const PluginFile* file : registry.Files()) {
    Print(fmt::format("\n{}\n", file->path.string()));
    if (!file->refusal.empty()) Print(fmt::format("  refused: {}\n", file->refusal));
    for (const Component& component : file->components) {
      Print(fmt::format("  {:9} {:23} {:4}  {}\n", InterfaceName(component.interface_id),
                        component.name, *component.device == '\0' ? "any" : component.device,
                        component.help));
      for (const auto& [name, winner, loser] : clashes) {
        if (loser != &component) continue;
        Print(fmt::format("    lost the name \"{}\" to {}\n", name, winner->file.string()));
      }
    }
  }
}

void ShowDevices(const Arguments& arguments) {
  const std::vector<DeviceKind> kinds = ListDevices(arguments.host);
  if (kinds.empty()) Print("No plugin offers a device (see `graft plugins`).\n");
  for (const auto& [kind, names, problem, gpu] : kinds) {
    if (names.empty()) Print(fmt::format("{:8} unavailable: {}\n", kind, problem));
    for (size_t ordinal = 0; ordinal < names.size(); ++ordinal) {
      Print(fmt::format("{:8} {}\n", fmt::format("{}:{}", kind, ordinal), names[ordinal]));
    }
  }
}

}  // namespace graft::command
