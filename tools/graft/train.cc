#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "checkpoint_path.h"
#include "commands.h"
#include "console.h"
#include "destination.h"
#include "graft/internal/parameter_names.h"
#include "graft/internal/resuming.h"
#include "graft/internal/silent.h"
#include "interruption.h"
#include "models.h"
#include "progress.h"
#include "ranks.h"
#include "reading.h"
#include "training.h"

namespace graft::command {
namespace {

constexpr double kHeldOutShare = 0.2;

// The rows to train on, and the sets to score. Early stopping follows the last.
struct Sets {
  Dataset training;
  Targets targets;
  std::vector<std::pair<std::string, Dataset>> validation = {};
};

// A model that is continued cannot gain an offset, so for any other the column is a base margin.
Booster MakeBooster(const Arguments& arguments, const std::optional<Model>& start, const Sets& sets,
                    const Host& host) {
  if (start) return {sets.training, arguments.parameters, *start, host};
  return {sets.training, WithOffset(arguments.parameters, sets.targets), host};
}

void HoldOutShare(const Arguments& arguments, const std::optional<Model>& start, Sets& sets) {
  // This checks the labels that will be held out too, and names a bad one by its row in the file.
  MakeBooster(arguments, start, sets, Silent(arguments.host));

  // A model that is continued lends its objective and its seed.
  Parameters parameters = arguments.parameters;
  if (start) {
    if (!arguments.start.empty()) {
      Log(LogLevel::kWarning,
          "the held-out score is too good if the model has trained on those rows: hold out as its "
          "first run did, or give --valid");
    }
    Parameters lent = {{"objective", start->objective}};
    const std::string seed = ValueOf(start->parameters, "seed");
    if (!seed.empty()) lent.emplace_back("seed", seed);
    parameters = WithDefaults(parameters, lent, *arguments.host.registry);
  }
  const Dataset all = sets.training;
  const Dealing dealing = DealingFor(all, parameters, arguments.host);
  const auto [kept, held] =
      HoldOut(all, arguments.hold_out.value_or(kHeldOutShare), dealing, arguments.host);
  const int64_t all_held = CountAllRows(arguments.host.team, std::ssize(held));
  const int64_t all_kept = CountAllRows(arguments.host.team, std::ssize(kept));
  Log(LogLevel::kInfo, fmt::format("holding out {} of {} rows {}; they are not trained on",
                                   all_held, all_held + all_kept, Describe(dealing)));
  sets.training = all.Part(kept);
  sets.validation.emplace_back("held-out", all.Part(held));
}

// A run that began with no model took every column, so resuming it must see any that is new.
DataFile ReadToContinue(const Arguments& arguments, const Model& start) {
  const Targets targets = TargetsFor(start, arguments);
  const bool took_all =
      arguments.start.empty() && BeganAfresh(CourseOf(start), Revises(arguments.parameters));
  return {ReadLabelled(arguments, arguments.subject, start.columns, targets,
                       took_all ? Role::kFeature : Role::kIgnored),
          targets};
}

Sets ReadSets(const Arguments& arguments, const std::optional<Model>& start) {
  auto [data, targets] = start ? ReadToContinue(arguments, *start) : ReadTraining(arguments);
  Sets sets{data, targets};
  targets.weight_optional = true;
  targets.named_classes = !sets.training.Info().classes.empty();
  const std::vector<Column> features =
      arguments.valid.empty() ? std::vector<Column>() : FeaturesOfAllRanks(data, arguments.host);
  for (size_t i = 0; i < arguments.valid.size(); ++i) {
    sets.validation.emplace_back(i == 0 ? "valid" : fmt::format("valid{}", i + 1),
                                 ReadLabelled(arguments, arguments.valid[i], features, targets));
  }
  if (arguments.hold_out || (arguments.early_stop > 0 && arguments.valid.empty())) {
    HoldOutShare(arguments, start, sets);
  }
  return sets;
}

// One configuration file may serve a first run and a later one.
void RequireCategorical(const Model& start, const Arguments& arguments) {
  const std::vector<std::string> labels = Recall(start).labels;
  for (const std::string& name : arguments.categorical) {
    const auto column = std::ranges::find(start.columns, name, &Column::name);
    const bool is_feature = column != start.columns.end();
    if (is_feature ? column->categorical : std::ranges::count(labels, name) > 0) continue;
    throw Error(fmt::format(
        "--categorical {}: the model that is continued has no such categories ({})", name,
        is_feature ? "it takes that column as numbers: to change that, train afresh"
                   : "to leave the column out, pass --ignore"));
  }
}

int64_t LastRound(const Arguments& arguments, const std::optional<Model>& start) {
  if (!arguments.resume.empty() && start && !arguments.rounds) return CourseOf(*start).last;
  if (start && Revises(arguments.parameters)) {
    return std::min(arguments.rounds.value_or(start->rounds()), start->rounds());
  }
  int64_t first = 0;
  if (start) first = arguments.resume.empty() ? start->rounds() : CourseOf(*start).first;
  return first + std::min(arguments.rounds.value_or(Schedule().rounds), INT64_MAX - first);
}

}  // namespace

void Train(const Arguments& arguments) {
  const bool saves = arguments.host.team.rank() == 0;
  if (saves) {
    CheckDestination("--model", arguments.model, arguments);
    CheckCheckpointPath(arguments);
  }
  const bool resumes = !arguments.resume.empty();
  std::optional<Model> start;
  if (resumes || !arguments.start.empty()) {
    start = resumes ? LoadOnRankZero(arguments.host.team, arguments.resume)
                    : LoadModel(arguments.start);
    RequireCategorical(*start, arguments);
    if (resumes && !arguments.start.empty()) {
      RequireContinues(*start, LoadModel(arguments.start), arguments.parameters);
    }
  }
  Sets sets = ReadSets(arguments, start);

  Booster booster = MakeBooster(arguments, start, sets, arguments.host);
  for (auto& [name, data] : sets.validation) {
    data = ForEachRound(data, arguments.host);
    booster.AddValidation(name, data);
  }

  const auto save = [&](Model& model, const std::string& path) {
    Remember(sets.targets, model.attributes);
    if (saves) Save(model, path);
  };
  std::stop_source stop;
  Schedule schedule;
  schedule.rounds = LastRound(arguments, start);
  schedule.early_stop = arguments.early_stop;
  schedule.score_training = sets.validation.empty();
  schedule.checkpoint_every = arguments.checkpoint_every;
  schedule.stop = stop.get_token();
  schedule.before_round = [&](int64_t) {
    if (IsInterrupted()) stop.request_stop();
    return Parameters();
  };

  Progress progress(schedule.rounds);
  int64_t done = 0;
  schedule.on_round = [&](int64_t rounds, auto scores) { progress.Advance(done = rounds, scores); };
  std::string checkpoint_path;
  schedule.on_checkpoint = [&](Model checkpoint) {
    if (!saves) return;
    checkpoint_path = CheckpointPath(arguments, CourseOf(checkpoint).done);
    save(checkpoint, checkpoint_path);
  };
  std::optional<int64_t> stopped_at;
  TrackStop(schedule, stopped_at);
  DeferSignals();
  Model model = resumes ? booster.Resume(schedule) : booster.Train(schedule);
  progress.Finish();
  if (stopped_at) {
    throw Error(fmt::format("interrupted after round {} of {} (to go on, add --resume {})",
                            *stopped_at, schedule.rounds, checkpoint_path));
  }
  save(model, arguments.model);
  Log(LogLevel::kInfo, fmt::format("saved {}, which ends at round {}{}", arguments.model,
                                   model.rounds(), model.rounds() < done ? ", the best" : ""));
}

}  // namespace graft::command
