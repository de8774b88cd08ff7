#include "parameters/known.h"

#include <algorithm>
#include <array>
#include <string>

#include "graft/detail/fail.h"
#include "graft/internal/parameter_names.h"
#include "parameters/names.h"

namespace graft {
namespace {

// What XGBoost's wrappers call the fields of a Schedule.
constexpr std::array kScheduleNames{"n_estimators", "num_boost_round", "num_round", "nrounds",
                                    "early_stopping_rounds"};

std::vector<std::string> AllNames(std::span<const Declared> lists) {
  std::vector<std::string> names;
  for (const Declared declared : lists) {
    for (const GraftParameter& parameter : declared) {
      names.emplace_back(parameter.name);
      for (const std::string& alias : SplitList(parameter.aliases)) names.push_back(alias);
    }
  }
  return names;
}

[[noreturn]] void FailAsUnknown(std::string_view name, std::span<const Declared> all) {
  if (std::ranges::count(kScheduleNames, name) > 0) {
    Fail(
        "\"{}\" is not a parameter: give the rounds beside the parameters (in the command, use "
        "--rounds and --early-stop)",
        name);
  }
  Fail("unknown parameter \"{}\"{}", name, Suggestion(name, AllNames(all)));
}

}  // namespace

std::vector<Declared> DeclaredByAny(std::span<const Component* const> components) {
  std::vector<Declared> all{TrainingParameters()};
  for (const Component* component : components) all.push_back(DeclaredBy(*component));
  return all;
}

// Every device declares the same ones, so the CPU's stand for all, and no GPU's plugin is opened.
std::string MainName(std::string_view name, Registry& registry) {
  const std::vector<Declared> all = DeclaredByAny(registry.Components("cpu"));
  if (const auto main = MainName(name, all)) return *main;
  for (const std::string& kind : registry.Kinds()) {  // unless a plugin has no CPU side
    if (const auto main = MainName(name, DeclaredByAny(registry.Components(kind)))) return *main;
  }
  FailAsUnknown(name, all);
}

Parameters WithDefaults(Parameters given, const Parameters& defaults, Registry& registry) {
  if (defaults.empty()) return given;  // and no plugin need be opened
  return WithDefaults(std::move(given), defaults, DeclaredByAny(registry.Components("cpu")));
}

void CheckAllTaken(const Parameters& given, std::span<const Declared> used,
                   std::span<const Component* const> known, const Context& context) {
  for (const auto& item : given) {
    const std::string& name = item.first;
    const auto declares = [&](Declared declared) { return Declares(declared, name); };
    if (std::ranges::any_of(used, declares)) continue;

    const std::vector<Declared> all = DeclaredByAny(known);
    if (std::ranges::none_of(all, declares)) FailAsUnknown(name, all);
    context.Warn(fmt::format("the parameter \"{}\" has no effect here", name));
  }
}

}  // namespace graft
