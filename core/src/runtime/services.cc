#include "runtime/services.h"

#include <cstdio>

#include "runtime/proxies.h"

namespace graft {

Services::Services(const Host& host) : host_(host), threads_(host.threads) {
  context_.size = sizeof context_;
  context_.core = this;
  context_.threads = threads_.count();
  context_.device = GRAFT_HOST;
  context_.parallel_for = [](void* core, int64_t count, GraftTask task, void* closure) {
    Self(core).threads_.ParallelFor(count, task, closure);
  };
  context_.log = [](void* core, int32_t level, const char* message) {
    Self(core).Log(LogLevel{level}, message);
  };
  if (host.add_time) {
    context_.add_time = [](void* core, const char* phase, double seconds) {
      Self(core).host_.add_time(phase, seconds);
    };
  }
  context_.allocate = [](void* core, int64_t bytes, int32_t memory, void** pointer) {
    return Guard([&] {
      LentMemory* lent = Self(core).Lent(memory);
      *pointer =
          lent != nullptr ? lent->Allocate(bytes) : Self(core).device().Allocate(bytes, memory);
    });
  };
  context_.release = [](void* core, void* pointer, int32_t memory) {
    if (LentMemory* lent = Self(core).Lent(memory)) return lent->Release(pointer);
    Self(core).device_->Release(pointer, memory);
  };
  context_.copy = [](void* core, void* to, const void* from, int64_t bytes) {
    return Guard([&] { Self(core).device().Copy(to, from, bytes); });
  };
  context_.wait = [](void* core) { return Guard([&] { Self(core).device().Wait(); }); };
}

std::unique_ptr<Device> Services::MakeDevice(const Component& component) const {
  const std::shared_ptr<const GraftContext> unowned(std::shared_ptr<void>(), &context_);
  return Proxy(Instance<GraftDeviceTable>(component, unowned, {}));
}

DeviceKind Services::Survey(const std::string& kind) const {
  DeviceKind found{kind, {}, {}};
  try {
    const Component& component = registry().Find(GRAFT_DEVICE, kind, kind);
    found.gpu = TableOf<GraftDeviceTable>(component).host_memory == 0;
    found.names = MakeDevice(component)->List();
    if (found.names.empty()) found.problem = "this machine has none";
  } catch (const Error& error) {
    found.problem = error.what();
  }
  return found;
}

void Services::OpenDevice(std::string_view kind, int32_t ordinal) {
  const Component& component = registry().Find(GRAFT_DEVICE, kind, kind);
  std::unique_ptr<Device> device = MakeDevice(component);
  const std::vector<std::string> names = device->List();
  if (ordinal >= std::ssize(names)) {
    Fail("there is no device {}:{}: this machine has {} of that kind", kind, ordinal, names.size());
  }
  DeviceResources resources;
  try {
    if (host_.lend) resources = host_.lend(kind, ordinal);
  } catch (const std::exception& error) {
    Fail("the host would not lend {}:{}: {}", kind, ordinal, error.what());
  }
  resources.stream = device->Open(ordinal, resources.stream);
  if (resources.allocate || resources.release) lent_.emplace(resources);
  context_.stream = resources.stream;
  if (TableOf<GraftDeviceTable>(component).host_memory == 0) context_.device = ordinal;
  device_ = std::move(device);
  description_ = fmt::format("{}:{} ({})", kind, ordinal, names[ordinal]);
}

LentMemory* Services::Lent(int32_t memory) {
  return lent_ && memory == GRAFT_DEVICE_MEMORY ? &*lent_ : nullptr;
}

Device& Services::device() const {
  if (!device_) Fail("this context has no device");
  return *device_;
}

void Services::Log(LogLevel level, std::string_view message) const {
  if (host_.log) {
    host_.log(level, message);
  } else if (level == LogLevel::kWarning) {
    std::fputs(fmt::format("graft: warning: {}\n", message).c_str(), stderr);
  }
}

std::vector<DeviceKind> ListDevices(const Host& host) {
  const Services services(host);
  std::vector<DeviceKind> kinds;
  for (const std::string& kind : host.registry->Kinds()) kinds.push_back(services.Survey(kind));
  return kinds;
}

}  // namespace graft
