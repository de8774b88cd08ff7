#include "graft/registry.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <list>
#include <mutex>
#include <set>

#include "graft/detail/fail.h"
#include "loading/check_component.h"
#include "loading/loader.h"
#include "parameters/names.h"

namespace graft {
namespace {

// An empty `offered` serves any kind of device.
bool Serves(std::string_view offered, std::string_view wanted) {
  return offered.empty() || offered == wanted;
}

// A GPU can use the CPU's objectives and metrics, through runtime/staging.h.
bool ServesByStaging(std::string_view offered, std::string_view wanted) {
  return offered == "cpu" && !wanted.empty();
}

bool MayServe(const PluginFile& file, std::string_view kind) {
  return Serves(file.kind, kind) || ServesByStaging(file.kind, kind);
}

bool CanBeStaged(const Component& component) {
  return component.interface_id == GRAFT_OBJECTIVE || component.interface_id == GRAFT_METRIC;
}

bool IsNamed(const PluginFile& file, std::string_view name) {
  const std::filesystem::path& path = file.path;
  return !name.empty() &&
         (path.filename() == name || path.stem() == name || path.stem().stem() == name);
}

}  // namespace

std::string_view InterfaceName(int32_t interface_id) {
  constexpr std::array kNames{"device",  "matrix",    "objective", "metric",
                              "updater", "predictor", "collective"};
  return interface_id >= 0 && interface_id < std::ssize(kNames) ? kNames[interface_id] : "unknown";
}

// A list, since its items must stay where they are when the order changes.
using FileList = std::list<PluginFile>;

struct Registry::State {
  std::vector<std::filesystem::path> directories;
  std::recursive_mutex mutex;  // guards the rest
  FileList files;
  std::set<const PluginFile*> opened;

  const PluginFile& Opened(PluginFile& file) {
    if (opened.insert(&file).second) Open(file);
    return file;
  }

  std::string WhereWeLooked(std::string_view kind) {
    std::string text = "; looked in";
    for (const auto& directory : directories) {
      text += fmt::format("{} {}", &directory == directories.data() ? "" : ",", directory.string());
      std::error_code error;
      const std::filesystem::directory_iterator listing(directory, error);
      if (error == std::errc::permission_denied) text += " (" + error.message() + ")";
    }
    for (PluginFile& file : files) {
      if (MayServe(file, kind) && !Opened(file).refusal.empty()) {
        text += fmt::format("; refused {}: {}", file.path.string(), file.refusal);
      }
    }
    return text;
  }

  // A plugin's files, from the first directory that has any.
  std::vector<FileList::iterator> FilesOf(const std::string& plugin) {
    if (plugin.find('/') != std::string::npos) {
      const std::filesystem::path path = std::filesystem::absolute(plugin).lexically_normal();
      const auto known = std::ranges::find(files, path, &PluginFile::path);
      if (known != files.end()) return {known};
      PluginFile file = Unopened(path);
      Open(file);
      if (!file.refusal.empty()) Fail("cannot load {}: {}", path.string(), file.refusal);
      opened.insert(&files.emplace_front(std::move(file)));
      return {files.begin()};
    }
    for (const auto& directory : directories) {
      std::vector<FileList::iterator> found;
      for (auto file = files.begin(); file != files.end(); ++file) {
        if (file->path == directory / file->path.filename() && IsNamed(*file, plugin)) {
          found.push_back(file);
        }
      }
      if (!found.empty()) return found;
    }
    Fail("no plugin is called \"{}\"{}", plugin, WhereWeLooked(""));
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

std::vector<const PluginFile*> Registry::Load(const std::string& plugin) {
  const std::scoped_lock lock(state_->mutex);
  const std::vector<FileList::iterator> found = state_->FilesOf(plugin);
  std::vector<const PluginFile*> loaded;
  for (const auto file : found) {
    if (state_->Opened(*file).refusal.empty()) loaded.push_back(&*file);
  }
  if (loaded.empty()) Fail("cannot load {}: {}", found[0]->path.string(), found[0]->refusal);
  FileList first;
  for (const auto file : found) first.splice(first.end(), state_->files, file);
  state_->files.splice(state_->files.begin(), first);
  return loaded;
}

void Registry::Add(const GraftComponent& component) {
  PluginFile added;
  added.components.push_back({CheckedComponent(&component), {}});
  const std::scoped_lock lock(state_->mutex);
  state_->opened.insert(&state_->files.emplace_front(std::move(added)));
}

const Component& Registry::Find(int32_t interface_id, std::string_view name,
                                std::string_view kind) {
  const std::scoped_lock lock(state_->mutex);
  std::vector<std::string> known;
  for (const Component* component : Components(kind)) {
    if (component->interface_id != interface_id) continue;
    if (IsCalled(name, component->name, component->aliases)) return *component;
    if (std::ranges::count(known, component->name) == 0) known.emplace_back(component->name);
  }
  std::string text;
  if (interface_id == GRAFT_DEVICE) {
    text = fmt::format("no plugin offers the device \"{0}\" (backend.{0}.so would)", name);
  } else if (interface_id == GRAFT_COLLECTIVE) {
    text = fmt::format("no plugin offers the collective \"{0}\" ({0}.collective.so would)", name);
  } else {
    text = fmt::format("no {} is called \"{}\"{}{}{}", InterfaceName(interface_id), name,
                       kind.empty() ? "" : " on ", kind, Suggestion(name, known));
  }
  if (!known.empty()) text += fmt::format("; known: {}", fmt::join(known, ", "));
  throw Error(text + state_->WhereWeLooked(kind));
}

std::vector<const Component*> Registry::Components(std::string_view kind) {
  const std::scoped_lock lock(state_->mutex);
  std::vector<const Component*> components;
  for (PluginFile& file : state_->files) {
    if (!MayServe(file, kind)) continue;
    std::vector<const Component*> staged;
    for (const Component& component : state_->Opened(file).components) {
      if (Serves(component.device, kind)) {
        components.push_back(&component);
      } else if (ServesByStaging(component.device, kind) && CanBeStaged(component)) {
        staged.push_back(&component);
      }
    }
    components.insert(components.end(), staged.begin(), staged.end());
  }
  return components;
}

std::vector<std::string> Registry::Kinds() {
  const std::scoped_lock lock(state_->mutex);
  std::set<std::string> kinds;
  for (PluginFile& file : state_->files) {
    if (file.kind == kCollectiveKind) continue;
    if (!file.kind.empty()) {
      kinds.insert(file.kind);
      continue;
    }
    for (const Component& component : state_->Opened(file).components) {
      if (component.interface_id == GRAFT_DEVICE) kinds.insert(component.name);
    }
  }
  return {kinds.begin(), kinds.end()};
}

std::vector<const PluginFile*> Registry::Files() {
  const std::scoped_lock lock(state_->mutex);
  std::vector<const PluginFile*> files;
  for (PluginFile& file : state_->files) files.push_back(&state_->Opened(file));
  return files;
}

std::vector<Clash> Registry::Clashes() {
  std::vector<Clash> clashes;
  for (const PluginFile* file : Files()) {
    for (const Component& component : file->components) {
      // One that serves any device is tried on the CPU, where its rivals most likely are.
      std::string_view kind = *component.device == '\0' ? file->kind.c_str() : component.device;
      if (kind.empty()) kind = "cpu";
      for (const std::string& name :
           SplitList(fmt::format("{},{}", component.name, component.aliases))) {
        const Component& winner = Find(component.interface_id, name, kind);
        if (&winner != &component) clashes.push_back({name, &winner, &component});
      }
    }
  }
  return clashes;
}

const std::vector<std::filesystem::path>& Registry::directories() const {
  return state_->directories;
}

}  // namespace graft
