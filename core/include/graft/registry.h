// Finds plugins, and maps (interface, name, device kind) to a component.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "graft/abi/plugin.h"
#include "graft/base.h"

namespace graft {

struct Component : GraftComponent {
  std::filesystem::path file;
};

struct PluginFile {
  std::filesystem::path path;
  std::string kind;     // of NAME.KIND.so; empty for a plain NAME.so
  std::string refusal;  // why it was not loaded; empty if it was
  std::vector<Component> components;
};

// "device", "matrix", "objective", "metric", "updater" or "predictor".
GRAFT_API std::string_view InterfaceName(int32_t interface_id);

// Opens a file only when its kind of device is first wanted, and never closes it. The first in
// search order wins a name. Safe to use from several threads.
class GRAFT_API Registry {
 public:
  // Searches `directories`, then GRAFT_PLUGIN_PATH, then the `plugins` folder beside libgraft.
  explicit Registry(const std::vector<std::filesystem::path>& directories = {});
  ~Registry();

  // The process's own, with no directories added.
  static std::shared_ptr<Registry> Default();

  // By name or alias. Throws with the known names, the directories searched and any refusals.
  const Component& Find(int32_t interface_id, std::string_view name, std::string_view kind);

  // All that serve this kind of device, in search order. An empty kind means plain files alone.
  std::vector<const Component*> Components(std::string_view kind);

  // Opens every file.
  const std::vector<PluginFile>& Files();

  const std::vector<std::filesystem::path>& directories() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace graft
