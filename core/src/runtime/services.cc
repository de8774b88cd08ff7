#include "runtime/services.h"

#include <algorithm>
#include <cstdio>

#include "graft/internal/lists.h"
#include "runtime/cores.h"
#include "runtime/proxies.h"
#include "team/exchange.h"

namespace graft {
namespace {

Neighbours NeighboursIn(const Team& team) {
  const Exchange* exchange = Exchange::Of(team);
  return exchange != nullptr ? exchange->neighbours() : Neighbours();
}

int ThreadsFor(const Host& host) {
  if (host.threads > 0) return host.threads;
  return std::max(UsableCores() / NeighboursIn(host.team).core_sharers, 1);
}

}  // namespace

Services::Services(const Host& host) : host_(host), threads_(ThreadsFor(host)) {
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
  context_.wait = [](void* core) {
    return Guard([&] {
      if (Self(core).device_) Self(core).device_->Wait();  // With none, nothing can be queued.
    });
  };
  context_.ranks = 1;
  context_.split = GRAFT_BY_ROWS;
  context_.sum = [](void*, uint64_t*, int64_t, int32_t) { return GraftStatus{GRAFT_OK, nullptr}; };
  context_.gather = [](void*, const char* own, int64_t bytes, const char** all,
                       const int64_t** starts) {
    thread_local int64_t ends[2];
    ends[1] = bytes;
    *all = own;
    *starts = ends;
    return GraftStatus{GRAFT_OK, nullptr};
  };
  alone_ = context_;
  if (host.team.size() > 1) JoinTeam();
}

void Services::JoinTeam() {
  context_.rank = host_.team.rank();
  context_.ranks = host_.team.size();
  context_.split = static_cast<int32_t>(Exchange::Of(host_.team)->split());
  context_.sum = [](void* core, uint64_t* words, int64_t count, int32_t device) {
    return Guard([&] { Self(core).SumOverRanks(words, count, device); });
  };
  context_.gather = [](void* core, const char* own, int64_t bytes, const char** all,
                       const int64_t** starts) {
    return Guard([&] {
      Exchange& exchange = *Exchange::Of(Self(core).host_.team);
      *all = exchange.Gather(std::string_view(own, bytes))[0].data();
      *starts = exchange.starts().data();
    });
  };
}

void Services::SumOverRanks(uint64_t* words, int64_t count, int32_t device) {
  Exchange& exchange = *Exchange::Of(host_.team);
  const Context context(&context_);
  if (device == GRAFT_HOST || IsCalled(kind_, "", exchange.place().devices)) {
    if (device != GRAFT_HOST) context.Wait();
    return exchange.Sum(std::span(words, count));
  }
  if (!staged_words_) staged_words_.emplace(context, 0, GRAFT_PINNED_MEMORY);
  staged_words_->Resize(count);
  context.Copy(staged_words_->data(), words, count);
  context.Wait();
  exchange.Sum(std::span(staged_words_->data(), count));
  context.Copy(words, staged_words_->data(), count);
  context.Wait();
}

int32_t Services::local_rank() const { return NeighboursIn(host_.team).local_rank; }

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
  alone_.stream = context_.stream;
  alone_.device = context_.device;
  kind_ = kind;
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
