#include "graft/registry.h"

#include <fmt/format.h>

#include <array>
#include <mutex>
#include <set>

#include "loading/loader.h"
#include "parameters/names.h"

namespace graft {
namespace {

// An empty `offered` serves any kind of device.
bool Serves(std::string_view offered, std::string_view wanted) {
  return offered.empty() || offered == wanted;
}

}  // namespace

std::string_view InterfaceName(int32_t interface_id) {
  constexpr std::array kNames{"device", "matrix", "objective", "metric", "updater", "predictor"};
  return interface_id >= 0 && interface_id < std::ssize(kNames) ? kNames[interface_id] : "unknown";
}

struct Registry::State {
  std::vector<std::filesystem::path> directories;
  std::vector<PluginFile> files;
  std::mutex mutex;
  std::set<const PluginFile*> opened;

  const PluginFile& Opened(PluginFile& file) {
    const std::scoped_lock lock(mutex);
    if (opened.insert(&file).second) Open(file);
    return file;
  }

  std::string WhereWeLooked(std::string_view kind) {
    std::string text = "; looked in";
    for (const auto& directory : directories) {
      text += fmt::format("{} {}", &directory == directories.data() ? "" : ",", directory.string());
    }
    for (PluginFile& file : files) {
      if (Serves(file.kind, kind) && !Opened(file).refusal.empty()) {
        text += fmt::format("; refused {}: {}", file.path.string(), file.refusal);
      }
    }
    return text;
  }
};

Registry::Registry(const std::vector<std::filesystem::path>& directories)
    : state_(std::make_unique<State>()) {
  state_->directories = SearchPath(directories);
  for (const auto& directory : state_->directories) {
    std::ranges::move(ListPlugins(directory), std::back_inserter(state_->files));
  }
}

Registry::~Registry() = default;

std::shared_ptr<Registry> Registry::Default() {
  static const auto registry = std::make_shared<Registry>();
  return registry;
}

const Component& Registry::Find(int32_t interface_id, std::string_view name,
                                std::string_view kind) {
  std::vector<std::string> known;
  for (const Component* component : Components(kind)) {
    if (component->interface_id != interface_id) continue;
    if (IsCalled(name, component->name, component->aliases)) return *component;
    known.emplace_back(component->name);
  }
  std::string text;
  if (interface_id == GRAFT_DEVICE) {
    text = fmt::format("no plugin offers the device \"{0}\" (backend.{0}.so would)", name);
  } else {
    text = fmt::format("no {} is called \"{}\"{}{}{}", InterfaceName(interface_id), name,
                       kind.empty() ? "" : " on ", kind, Suggestion(name, known));
  }
  if (!known.empty()) text += fmt::format("; known: {}", fmt::join(known, ", "));
  throw Error(text + state_->WhereWeLooked(kind));
}

std::vector<const Component*> Registry::Components(std::string_view kind) {
  std::vector<const Component*> components;
  for (PluginFile& file : state_->files) {
    if (!Serves(file.kind, kind)) continue;
    for (const Component& component : state_->Opened(file).components) {
      if (Serves(component.device, kind)) components.push_back(&component);
    }
  }
  return components;
}

const std::vector<PluginFile>& Registry::Files() {
  for (PluginFile& file : state_->files) state_->Opened(file);
  return state_->files;
}

const std::vector<std::filesystem::path>& Registry::directories() const {
  return state_->directories;
}

}  // namespace graft
