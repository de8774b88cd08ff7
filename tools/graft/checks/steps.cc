// What is checked of each interface but the objective's.
#include <fmt/format.h>

#include <cmath>
#include <tuple>

#include "checks/report.h"
#include "checks/subject.h"
#include "graft/dataset.h"
#include "graft/internal/components.h"
#include "graft/status.h"

namespace graft::command {
namespace {

// Training gives each value to every component that declares its name.
std::string SharedNames(const Subject& subject) {
  std::string text;
  const auto own = NamesOf(DeclaredBy(subject.component));
  const auto compare = [&](std::span<const GraftParameter> others, const char* owner) {
    for (const std::string& name : NamesOf(others)) {
      if (own.contains(name)) text += fmt::format("; note that {}= also sets {}'s", name, owner);
    }
  };
  compare(TrainingParameters(), "the core");
  for (const Component* other : subject.host.registry->Components("cpu")) {
    if (other->interface_id == subject.component.interface_id) continue;
    compare(DeclaredBy(*other), other->name);
  }
  return text;
}

// Configuring from the saved text also holds each default against its own range.
std::string CheckConfiguration(const Subject& subject) {
  const std::string saved = ToJson(Configure(subject.component, subject.parameters));
  const std::string again =
      ToJson(Configure(subject.component, ConfigurationFromJson(saved).parameters));
  if (again != saved) throw Error(fmt::format("{} came back as {}", saved, again));
  return fmt::format("{} parameter(s) survive saving and loading{}",
                     subject.component.parameter_count, SharedNames(subject));
}

std::string CheckMetric(const Subject& subject) {
  const std::tuple<const char*, LabelRange, bool> kTasks[] = {
      {"binary:logistic", kTwoClasses, false},
      {"reg:squarederror", {1, 5}, false},
      {"multi:softprob", {0, 2, true}, false},
      {"rank:ndcg", kTwoClasses, true}};
  std::string refusals;
  for (const auto& [objective, labels, grouped] : kTasks) {
    const Shape shape{
        .rows = 50'000, .columns = 4, .labels = labels, .weighted = true, .grouped = grouped};
    const Parameters use{{"objective", objective}, {"eval_metric", subject.component.name}};
    double score = 0;
    try {
      score = subject.Train(shape, use).scores.back();
    } catch (const Error& error) {
      refusals += fmt::format("; under {}: {}", objective, error.what());
      continue;
    }
    if (std::isfinite(score)) return subject.RequireCpuBytes(shape, use);
    refusals += fmt::format("; under {} the score is {}", objective, score);
  }
  throw Error("it scores nothing" + refusals);
}

// With every kind of split, and several outputs.
constexpr Shape kVaried{.rows = 5000, .labels = {0, 2, true}, .categories = 20, .missing = 0.1F};

std::string CheckUpdater(const Subject& subject) {
  const bool revises = TableOf<GraftUpdaterTable>(subject.component).revises != 0;
  const Parameters use{
      {"objective", "multi:softprob"},
      {"updater", fmt::format("{}{}", revises ? "hist," : "", subject.component.name)}};
  Shape shape = kVaried;
  std::string note;
  Trial trial;
  try {
    trial = subject.Train(shape, use, kSeveralThreads);
  } catch (const Error& error) {
    note = fmt::format("; with no categories, since {}", error.what());
    shape.categories = 0;
    trial = subject.Train(shape, use, kSeveralThreads);
  }
  if (!(trial.scores.back() < trial.scores.front())) {
    throw Error(fmt::format("the loss went from {} to {}, and should fall", trial.scores.front(),
                            trial.scores.back()));
  }
  return RequireSame(subject.Train(shape, use, 1), trial, "another run's") + note;
}

std::string CheckPredictor(const Subject& subject) {
  Shape shape = kVaried;
  std::string seen;
  for (const bool sparse : {false, true}) {
    shape.sparse = sparse;
    const Trial trial = subject.Train(
        shape, {{"objective", "multi:softprob"}, {"predictor", subject.component.name}});
    Host built_in = subject.host;
    built_in.registry = std::make_shared<Registry>();
    seen = RequireSame(trial, RunTrial(shape, {{"objective", "multi:softprob"}}, built_in),
                       "the CPU's");
  }
  return seen;
}

// Only its author has a file of its format.
std::string CheckMatrix(const Subject& subject) {
  if (*subject.component.aliases == '.' && *subject.component.device != '\0') {
    throw Error("a reader must serve any device: register it with .device = \"\"");
  }
  const Runtime runtime = subject.Open();
  try {
    runtime.MakeMatrix(subject.component.name, {.path = "/no/such/file"}, subject.parameters);
  } catch (const Error& error) {
    return fmt::format("it is refused: {}", error.what());
  }
  throw Error("it made a matrix from a file that does not exist");
}

std::string CheckOpens(const Subject& subject) {
  return fmt::format("{}; `graft check-device` tests the rest", subject.Open().description());
}

std::string CheckCollective(const Subject& subject) {
  const auto collective =
      Runtime("", subject.host).MakeCollective(subject.component.name, subject.parameters);
  const Place place = collective->Describe();
  const auto ranks = static_cast<uint64_t>(place.ranks);
  std::array<uint64_t, 2> words{1, -static_cast<uint64_t>(place.rank + 1)};
  collective->Sum(words);
  if (words != std::array{ranks, -(ranks * (ranks + 1) / 2)}) throw Error("a sum is wrong");

  std::vector<int64_t> starts{0};
  std::string expected;
  for (int rank = 0; rank < place.ranks; ++rank) {
    starts.push_back(std::ssize(expected += std::to_string(rank)));
  }
  std::string all(expected.size(), ' ');
  std::ranges::copy(std::to_string(place.rank), all.begin() + starts.at(place.rank));
  collective->Gather(all.data(), starts);
  if (all != expected) throw Error("what was gathered is wrong");
  return fmt::format("right over {} rank(s); it takes the memory of the host{}{}", place.ranks,
                     place.devices.empty() ? "" : ",", place.devices);
}

std::vector<Step> OwnSteps(int32_t interface_id) {
  switch (interface_id) {
    case GRAFT_OBJECTIVE:
      return ObjectiveSteps();
    case GRAFT_METRIC:
      return {{"determinism", CheckMetric}};
    case GRAFT_UPDATER:
      return {{"determinism", CheckUpdater}};
    case GRAFT_PREDICTOR:
      return {{"predictions", CheckPredictor}};
    case GRAFT_MATRIX:
      return {{"absent file", CheckMatrix}};
    case GRAFT_COLLECTIVE:
      return {{"sum and gather", CheckCollective}};
    default:
      return {{"opening", CheckOpens}};
  }
}

}  // namespace

std::vector<Step> StepsFor(int32_t interface_id) {
  std::vector<Step> steps = OwnSteps(interface_id);
  steps.insert(steps.begin(), {"configuration", CheckConfiguration});
  return steps;
}

}  // namespace graft::command
