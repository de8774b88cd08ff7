#include "library.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstdio>

#include "graft/detail/limits.h"

namespace graft::xgboost {
namespace {

struct Setting {
  std::string_view name;
  int64_t least;
  int64_t most;
  int64_t value;

  bool is_flag() const { return most == 1; }
};

// Each thread has its own, since clients save, change and restore them around a call.
thread_local std::array settings{Setting{"nthread", -1, kMaxThreads, 0},
                                 Setting{"use_cuda_async_pool", 0, 1, 0},
                                 Setting{"use_rmm", 0, 1, 0}, Setting{"verbosity", 0, 3, 1}};

int64_t Global(std::string_view name) {
  return std::ranges::find(settings, name, &Setting::name)->value;
}

std::atomic<void (*)(const char*)> log_callback = nullptr;

void Print(const char* line) {
  if (const auto callback = log_callback.load()) return callback(line);
  std::fprintf(stderr, "%s\n", line);
}

// From the plugins' names alone, so that no driver is loaded.
bool HasBackend(std::string_view kind) {
  return std::ranges::count(Registry::Default()->Kinds(), kind) > 0;
}

}  // namespace

void Log(LogLevel level, std::string_view message, int verbosity) {
  const bool warns = level == LogLevel::kWarning;
  if ((verbosity < 0 ? Global("verbosity") : verbosity) < (warns ? 1 : 2)) return;
  // Clients tell a warning by this word.
  Print(fmt::format("{}: {}", warns ? "WARNING" : "INFO", message).c_str());
}

Host MakeHost(int64_t threads) {
  if (threads <= 0) threads = Global("nthread");
  return {.threads = static_cast<int>(std::clamp<int64_t>(threads, 0, kMaxThreads)),
          .log = [](LogLevel level, std::string_view message) { Log(level, message); }};
}

Host MakeHost(const Config& config) {
  return MakeHost(config.Integer("nthread", INT32_MIN, INT32_MAX));
}

}  // namespace graft::xgboost

using namespace graft;
using namespace graft::xgboost;

void XGBoostVersion(int* major, int* minor, int* patch) {
  if (major != nullptr) *major = kVersion[0];
  if (minor != nullptr) *minor = kVersion[1];
  if (patch != nullptr) *patch = kVersion[2];
}

int XGBuildInfo(const char** out) {
  return Call([&] {
    GlobalResults().Give(
        fmt::format(R"({{"GRAFT_VERSION":"{}","USE_CUDA":{},"USE_HIP":{},"DEBUG":false,)"
                    R"("USE_DLOPEN_NCCL":false,"USE_FEDERATED":false,"USE_NCCL":false,)"
                    R"("USE_OPENMP":false,"USE_RMM":false}})",
                    GRAFT_VERSION, HasBackend("cuda"), HasBackend("hip")),
        out);
  });
}

int XGBRegisterLogCallback(void (*callback)(const char*)) {
  log_callback = callback;
  return 0;
}

int XGCommunicatorPrint(const char* message) {
  return Call([&] { Print(&At(message, "message")); });
}

int XGBSetGlobalConfig(const char* config) {
  return Call([&] {
    const Config given(config);
    std::map<Setting*, int64_t> changes;
    for (const auto& [name, node] : given.root().Members()) {
      auto* found = std::ranges::find(settings, name, &Setting::name);
      if (found == settings.end()) node.Reject("there is no such global setting");
      Setting& setting = *found;
      changes[&setting] =
          setting.is_flag() ? node.Flag() : node.Integer(setting.least, setting.most);
    }
    for (const auto& [setting, value] : changes) setting->value = value;
  });
}

int XGBGetGlobalConfig(const char** out) {
  return Call([&] {
    Strings members;
    for (const Setting& setting : settings) {
      const int64_t value = setting.value;
      members.push_back(
          fmt::format(R"("{}":{})", setting.name,
                      setting.is_flag() ? fmt::to_string(value != 0) : fmt::to_string(value)));
    }
    GlobalResults().Give(fmt::format("{{{}}}", fmt::join(members, ",")), out);
  });
}
