// The registry, the devices, the log and files.
#include <mutex>
#include <string>

#include "bindings.h"
#include "graft/internal/atomic_file.h"
#include "graft/runtime.h"

namespace graft::python {
namespace {

using Messages = std::vector<std::pair<bool, std::string>>;  // whether each is a warning

struct Process {
  std::shared_ptr<Registry> registry = Registry::Default();
  std::mutex mutex;
  Messages messages;
};

Process& TheProcess() {
  static Process process;
  return process;
}

// Any thread may log, and none may raise, so Python is told once the call is over.
void Log(LogLevel level, std::string_view message) {
  Process& process = TheProcess();
  const std::scoped_lock lock(process.mutex);
  process.messages.emplace_back(level == LogLevel::kWarning, message);
}

Messages TakeMessages() {
  Process& process = TheProcess();
  const std::scoped_lock lock(process.mutex);
  return std::exchange(process.messages, {});
}

auto Describe(const std::vector<const PluginFile*>& files) {
  using Offer = std::tuple<std::string, std::string, std::string, std::string>;
  std::vector<std::tuple<std::string, std::string, std::vector<Offer>>> described;
  for (const PluginFile* file : files) {
    std::vector<Offer> offers;
    offers.reserve(file->components.size());
    for (const Component& one : file->components) {
      offers.emplace_back(InterfaceName(one.interface_id), one.name, one.device, one.help);
    }
    described.emplace_back(file->path, file->refusal, std::move(offers));
  }
  return described;
}

auto Devices() {
  std::vector<std::tuple<std::string, std::vector<std::string>, std::string>> kinds;
  for (const DeviceKind& one : ListDevices(MakeHost())) {
    kinds.emplace_back(one.kind, one.names, one.problem);
  }
  return kinds;
}

}  // namespace

Host MakeHost(int threads) {
  return {.registry = TheProcess().registry, .threads = threads, .log = Log, .team = ThreadsTeam()};
}

void BindHost(nb::module_& module) {
  module.def("search", [](const std::vector<std::string>& folders) {
    TheProcess().registry = std::make_shared<Registry>(
        std::vector<std::filesystem::path>(folders.begin(), folders.end()));
  });
  module.def(
      "load_plugin",
      [](const std::string& plugin) { return Describe(TheProcess().registry->Load(plugin)); },
      WithoutGil());
  module.def("plugins", [] { return Describe(TheProcess().registry->Files()); }, WithoutGil());
  module.def("devices", Devices, WithoutGil());
  module.def(
      "open_device",
      [](const std::string& device) { return Runtime(device, MakeHost()).description(); },
      WithoutGil());
  module.def("take_messages", TakeMessages);
  module.def("write_file", [](const std::string& path, const nb::bytes& bytes) {
    AtomicFile file(path, path + ": cannot write the file");
    file.Write({bytes.c_str(), bytes.size()});
    file.Commit();
  });
}

}  // namespace graft::python
