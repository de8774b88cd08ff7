// A component under test, and the checks of each interface. All of it runs in a child process.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "checks/trial.h"
#include "graft/runtime.h"

namespace graft::command {

inline constexpr int kSeveralThreads = 3;

struct Subject {
  Component component;
  Parameters parameters;  // the user's
  Host host;              // whose registry has the plugin first

  // The kind that the component is for, or the CPU if it serves any.
  std::string device() const { return *component.device == '\0' ? "cpu" : component.device; }
  // Skips the check if this machine has no such device.
  Runtime Open(int threads = 0) const;
  // Trains with the user's parameters and these, on this many threads.
  Trial Train(const Shape& shape, Parameters more, int threads = 0) const;
  // Trains twice, and throws unless the results are the same. For a GPU's plugin, the second run
  // is with its twin for the CPU. For the CPU's, it is on one thread.
  std::string RequireCpuBytes(const Shape& shape, const Parameters& more) const;
};

// Their names and aliases.
std::set<std::string> NamesOf(std::span<const GraftParameter> parameters);

struct Step {
  const char* name;
  std::string (*probe)(const Subject&);
};

// Each step may assume that those before it passed.
std::vector<Step> ObjectiveSteps();
std::vector<Step> StepsFor(int32_t interface_id);

}  // namespace graft::command
