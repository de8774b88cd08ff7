// `graft check-plugin`. Only child processes load the file.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>
#include <sstream>

#include "checks/report.h"
#include "checks/subject.h"
#include "commands.h"
#include "console.h"
#include "graft/internal/components.h"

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
    known.merge(NamesOf(DeclaredBy(component)));
  }
  for (const auto& [name, value] : given) {
    if (!known.contains(name))
      throw Error(
          fmt::format("it has no parameter \"{}\", only [{}]", name, fmt::join(known, ", ")));
  }
}

// A bounded list of numbers, such as quantile_alpha, has no default, so one that is not given is
// made up: three numbers for an objective, and one for the single output that a metric is tried on.
Parameters WithLists(Parameters given, const Component& component) {
  for (const GraftParameter& list : DeclaredBy(component)) {
    const double quarter = (list.maximum - list.minimum) / 4;
    const std::set<std::string> names = NamesOf({&list, 1});
    const auto is_it = [&](const auto& item) { return names.contains(item.first); };
    if (list.type != GRAFT_REALS || !std::isfinite(quarter) || std::ranges::any_of(given, is_it))
      continue;
    const double low = list.minimum + quarter;
    if (component.interface_id == GRAFT_OBJECTIVE) {
      given.emplace_back(list.name, fmt::format("{},{},{}", low, low + quarter, low + 2 * quarter));
    } else if (component.interface_id == GRAFT_METRIC) {
      given.emplace_back(list.name, fmt::format("{}", low));
    }
  }
  return given;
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
      const auto probe = [&] {
        const Component component = load()[index];
        return step.probe({component, WithLists(arguments.parameters, component), host});
      };
      if (!report.Check(step.name, probe)) break;
    }
  }
  report.Finish();
}

}  // namespace graft::command
