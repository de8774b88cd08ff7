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
    return Guard([&] { *pointer = Self(core).device().Allocate(bytes, memory); });
  };
  context_.release = [](void* core, void* pointer, int32_t memory) {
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

void Services::OpenDevice(const Component& component, int32_t ordinal) {
  device_ = MakeDevice(component);
  const size_t count = device_->List().size();
  if (static_cast<size_t>(ordinal) >= count) {
    Fail("there is no device {}:{}: this machine has {} of that kind", component.name, ordinal,
         count);
  }
  context_.stream = device_->Open(ordinal);
  if (TableOf<GraftDeviceTable>(component).host_memory == 0) context_.device = ordinal;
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
  for (const PluginFile& file : host.registry->Files()) {
    for (const Component& component : file.components) {
      if (component.interface_id != GRAFT_DEVICE ||
          std::ranges::count(kinds, component.name, &DeviceKind::kind) > 0) {
        continue;
      }
      DeviceKind& kind = kinds.emplace_back(DeviceKind{component.name, {}, {}});
      try {
        kind.names = services.MakeDevice(component)->List();
      } catch (const Error& error) {
        kind.problem = error.what();
      }
    }
  }
  return kinds;
}

}  // namespace graft
