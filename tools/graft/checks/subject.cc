#include "checks/subject.h"

#include <fmt/core.h>

#include <filesystem>
#include <sstream>

#include "checks/report.h"

namespace graft::command {

std::set<std::string> NamesOf(std::span<const GraftParameter> parameters) {
  std::set<std::string> names;
  for (const GraftParameter& parameter : parameters) {
    std::istringstream list(fmt::format("{},{}", parameter.name, parameter.aliases));
    for (std::string name; std::getline(list >> std::ws, name, ',');) names.insert(name);
  }
  return names;
}

Runtime Subject::Open(int threads) const {
  Host with_threads = host;
  with_threads.threads = threads;
  try {
    return Runtime(device(), with_threads);
  } catch (const Error& error) {
    throw Skipped{error.what()};
  }
}

Trial Subject::Train(const Shape& shape, Parameters more, int threads) const {
  Open();
  more.insert(more.end(), parameters.begin(), parameters.end());
  more.insert(more.end(), {{"device", device()}, {"nthread", std::to_string(threads)}});
  return RunTrial(shape, more, host);
}

std::string Subject::RequireCpuBytes(const Shape& shape, const Parameters& more) const {
  const Trial trial = Train(shape, more, kSeveralThreads);
  if (device() == "cpu") return RequireSame(Train(shape, more, 1), trial, "another run's");

  std::filesystem::path twin = component.file;
  twin.replace_extension().replace_extension(".cpu.so");
  if (!std::filesystem::exists(twin))
    throw Skipped{fmt::format("there is no {} to compare with", twin.string())};
  host.registry->Load(twin);
  Subject on_cpu = *this;
  on_cpu.component.device = "cpu";
  return RequireSame(trial, on_cpu.Train(shape, more), "the CPU's");
}

}  // namespace graft::command
