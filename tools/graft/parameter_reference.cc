// `graft parameters`, whose output is docs/parameters.md.
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "commands.h"
#include "console.h"
#include "declared.h"
#include "graft/internal/components.h"

namespace graft::command {
namespace {

constexpr const char* kPreface = R"(# Parameters

`graft parameters` writes this page from the declarations in the core and the plugins.

On the command line a parameter is `name=value`. A list is separated by commas, or given an item at
a time. An unknown name is an error, and one that nothing in use takes gets a warning. Components
are named as on the CPU. An updater also takes the parameters of the matrix that it reads, as `hist`
does `max_bin`. `refresh` and `prune` accept all that a grower does, and ignore what only guides growth.
A reader's parameters, such as those of `csv`, go to any command that reads data, and hold for all its files.
)";

constexpr std::pair<int32_t, const char*> kSections[] = {{GRAFT_UPDATER, "Updaters"},
                                                         {GRAFT_MATRIX, "Matrices"},
                                                         {GRAFT_OBJECTIVE, "Objectives"},
                                                         {GRAFT_METRIC, "Metrics"},
                                                         {GRAFT_PREDICTOR, "Predictors"}};

std::string Cell(const std::string& text) { return boost::replace_all_copy(text, "|", "\\|"); }

std::string Names(const char* name, const char* aliases) {
  if (*aliases == '\0') return fmt::format("`{}`", name);
  return fmt::format("`{}` (or `{}`)", name, fmt::join(SplitList(aliases), "`, `"));
}

// Those that declare a parameter alike share its row.
class ParameterTable {
 public:
  void Add(const GraftParameter& parameter, const std::string& taker) {
    const std::string row =
        fmt::format("| {} | {} | {} |", Names(parameter.name, parameter.aliases),
                    Cell(Describe(parameter)), Cell(parameter.help));
    takers_[{parameter.name, row}].push_back(taker);
  }

  std::string Markdown() const {
    if (takers_.empty()) return "";
    std::string text = "\n| Parameter | Values | Meaning | Taken by |\n|---|---|---|---|\n";
    for (const auto& [key, takers] : takers_) {
      text += fmt::format("{} {} |\n", key.second, fmt::join(takers, ", "));
    }
    return text;
  }

 private:
  // By name, and then by the rest of the row.
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> takers_;
};

std::string CoreSection() {
  ParameterTable table;
  for (const GraftParameter& parameter : TrainingParameters()) {
    table.Add(parameter, "training");
  }
  for (const GraftParameter& parameter : PredictionParameters()) {
    table.Add(parameter, "prediction");
  }
  return "\n## The core\n" + table.Markdown();
}

std::string Section(int32_t interface_id, const char* title, Registry& registry) {
  std::map<std::string, const Component*> components;
  for (const Component* component : registry.Components("cpu")) {
    if (component->interface_id == interface_id) components.emplace(component->name, component);
  }
  std::string text = fmt::format("\n## {}\n\n| Name | Meaning |\n|---|---|\n", title);
  ParameterTable table;
  for (const auto& [name, component] : components) {
    text += fmt::format("| {} | {} |\n", Names(component->name, component->aliases),
                        Cell(component->help));
    for (const GraftParameter& parameter : DeclaredBy(*component)) {
      table.Add(parameter, fmt::format("`{}`", name));
    }
  }
  return text + table.Markdown();
}

}  // namespace

void ShowParameters(const Arguments& arguments) {
  std::string text = kPreface + CoreSection();
  for (const auto& [interface_id, title] : kSections) {
    text += Section(interface_id, title, *arguments.host.registry);
  }
  Print(text);
}

}  // namespace graft::command
