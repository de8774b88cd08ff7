// `graft check-plugin`. Only child processes load the file.
#include <fmt/format.h>

#include <filesystem>
#include <set>
#include <sstream>

#include "checks/report.h"
#include "checks/subject.h"
#include "commands.h"
#include "console.h"

namespace graft::command {
namespace {

namespace fs = std::filesystem;

// Loading is what checks the ABI.
std::vector<Component> Load(const fs::path& file, Registry& registry) {
  const std::vector<Component>& components = registry.Load(file).front()->components;
  if (components.empty()) throw Error("it registers nothing");
  return components;
}

// A name that is mistyped would otherwise leave the default under test.
void RequireDeclared(const Parameters& given, const std::vector<Component>& components) {
  std::set<std::string> known;
  for (const Component& component : components) {
    known.merge(NamesOf(std::span(component.parameters, component.parameter_count)));
  }
  for (const auto& [name, value] : given) {
    if (!known.contains(name))
      throw Error(
          fmt::format("it has no parameter \"{}\", only [{}]", name, fmt::join(known, ", ")));
  }
}

// A line for each component: its interface's number and its name.
std::string Contents(const std::vector<Component>& components) {
  std::string lines;
  for (const Component& component : components)
    lines += fmt::format("{} {}\n", component.interface_id, component.name);
  return lines;
}

}  // namespace

void CheckPlugin(const Arguments& arguments) {
  const fs::path file = fs::absolute(arguments.subject).lexically_normal();
  if (!fs::is_regular_file(file))
    throw Error(fmt::format("{}: there is no such file", arguments.subject));
  Host host = arguments.host;
  host.log = [](LogLevel, std::string_view) {};
  const auto load = [&] { return Load(file, *host.registry); };

  Print(fmt::format("{}\n", file.string()));
  Report report;
  const bool loads = report.Check("ABI", [&] {
    return fmt::format("it loads, with {} well-formed component(s)", load().size());
  });
  if (!loads) return report.Finish();
  const Verdict listed = RunIsolated([&] {
    RequireDeclared(arguments.parameters, load());
    return Contents(load());
  });
  if (listed.kind != Verdict::Kind::kPassed)
    throw Error(fmt::format("{}: {}", arguments.subject, listed.text));
  std::istringstream contents(listed.text);
  int32_t interface_id = 0;
  std::string name;
  for (size_t index = 0; std::getline(contents >> interface_id >> std::ws, name); ++index) {
    Print(fmt::format("{} {}\n", InterfaceName(interface_id), name));
    for (const Step& step : StepsFor(interface_id)) {
      if (!report.Check(step.name,
                        [&] { return step.probe({load()[index], arguments.parameters, host}); }))
        break;
    }
  }
  report.Finish();
}

}  // namespace graft::command
