#include "boosting/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "boosting/run_schedule.h"
#include "graft/detail/fail.h"
#include "graft/internal/agreement.h"
#include "graft/internal/resuming.h"
#include "graft/internal/rounds.h"

namespace graft {
namespace {

// All that bears on the result. The count of rounds may change, since no round depends on it. The
// names are part of the checkpoint's format.
Parameters SettingsOf(const Schedule& schedule, const std::string& revisers) {
  Parameters settings{{"revisers", revisers},
                      {"own_objective", schedule.own.objective ? "given" : ""}};
  if (schedule.early_stop > 0) {
    const Watch& watch = schedule.watch;
    settings.insert(
        settings.end(),
        {{"early_stop", fmt::to_string(schedule.early_stop)},
         {"own_metric", schedule.own.metric ? "given" : ""},
         {"watched_set", watch.data},
         {"watched_metric", watch.metric},
         {"higher_is_better",
          watch.higher_is_better ? fmt::to_string(*watch.higher_is_better) : ""},
         {"least_gain", watch.least_gain != 0 ? fmt::to_string(watch.least_gain) : ""}});
  }
  std::erase_if(settings, [](const auto& item) { return item.second.empty(); });
  return settings;
}

// The digests cannot tell, since they are of the model's columns.
void RequireNoNewColumn(const std::string& name) {
  if (name.empty()) return;
  Fail(
      "cannot resume another run: that one did not train on the column \"{}\" (leave it out, as "
      "with the command's --ignore; or start afresh)",
      name);
}

}  // namespace

Run::Run(Trainer& trainer, const std::optional<Model>& start)
    : trainer_(trainer),
      first_(trainer.model().rounds()),
      first_parameters_(trainer.model().parameters) {
  if (start) start_ = Start{start->checkpoint, start->parameters};
}

void Run::AddValidation(const std::string& name, const Dataset& data) {
  trainer_.scored().Follow(data);
  validation_.emplace_back(name, data);
  stopping_.Forget();
}

Model Run::Train(const Schedule& schedule) {
  const Model& model = trainer_.model();
  CheckSchedule(schedule, trainer_.team());
  if (schedule.early_stop > 0 &&
      (validation_.empty() || !(trainer_.scored().has_metrics() || schedule.own.metric))) {
    Fail("early stopping needs a validation set and a metric");
  }
  start_.reset();
  stopping_.Follow(schedule);
  if (schedule.early_stop > 0 && !stopping_.best() && model.rounds() > 0) {
    stopping_.Observe(model.rounds(), Scores(schedule));  // The model so far may prove the best.
  }
  const std::optional<Model>& revised = trainer_.revised();
  RunSchedule(schedule, trainer_.team(), model.rounds(),
              revised ? std::min(schedule.rounds, revised->rounds()) : schedule.rounds, stopping_,
              {.retune = [&](const Parameters& changes) { return trainer_.Retune(changes); },
               .round =
                   [&] {
                     KeepIfBest();
                     trainer_.Boost(schedule.own);
                     return Scores(schedule);
                   },
               .checkpoint = [&] { return Checkpoint(schedule); }});
  trainer_.context().Wait();
  return Result();
}

Model Run::Resume(const Schedule& schedule) {
  if (!start_) Fail("only a new Booster, made from a checkpoint, can resume");
  const Start start = *start_;
  const Model& model = trainer_.revised() ? *trainer_.revised() : trainer_.model();
  const bool finished = start.checkpoint.empty();
  const RunNote note =
      finished ? RunNote{CourseOf(model), start.parameters} : ReadRunNote(start.checkpoint, model);
  if (schedule.rounds < note.course.done) {
    Fail("cannot resume to {} rounds in all, since {} are done", schedule.rounds, note.course.done);
  }
  const bool afresh = BeganAfresh(note.course, trainer_.revised().has_value());
  if (afresh) RequireNoNewColumn(trainer_.data().unused_column());
  if (!finished) RequireSameIdentity(note.identity, IdentityOf(schedule));
  TakeUpParameters(note.parameters, start.parameters);
  if (finished) RequireOfThisRun(schedule.own);
  if (afresh) WarnOfThoseLeftOut(note.parameters);

  trainer_.SkipRevising(note.course.done);
  first_ = note.course.first;
  stopping_.Follow(schedule);
  if (note.best) stopping_.Recall(note.best_rounds, *note.best);
  at_best_ = note.at_best;
  return Train(schedule);
}

// A run may be killed just after it has saved its model. But the file may as well be another's.
void Run::RequireOfThisRun(const Own& own) const {
  if (!trainer_.RegrowsFirstRound(own)) {
    Fail(
        "cannot resume: this is a finished model, not a checkpoint, and this data does not grow "
        "its first round (start afresh, or continue the model instead)");
  }
  trainer_.context().Warn(
      "this is a finished model, not a checkpoint, so only its first round was held against the "
      "data");
}

// The caller may have meant to be rid of them.
void Run::WarnOfThoseLeftOut(const Parameters& at_first) const {
  for (const auto& [name, value] : trainer_.LeftOut(at_first)) {
    trainer_.context().Warn(fmt::format(
        "the run goes on with its checkpoint's {}={} (to train without that, start afresh)", name,
        value));
  }
}

// The caller may give each parameter as the run began, or leave it as the run has retuned it.
void Run::TakeUpParameters(const Parameters& at_first, const Parameters& latest) {
  const auto has = [](const Parameters& list, const auto& item) {
    return std::ranges::count(list, item) > 0;
  };
  const Parameters& now = trainer_.model().parameters;
  Parameters allowed;
  for (const auto& item : now) {
    const auto first = std::ranges::find(at_first, item.first, &Parameters::value_type::first);
    // A checkpoint lacks any parameter that is newer than it.
    if (has(latest, item) || (first == at_first.end() && trainer_.IsDefault(item))) {
      allowed.push_back(item);
    } else if (first != at_first.end()) {
      allowed.push_back(*first);
    }
  }
  RequireSameSettings(allowed, now);

  Parameters changes = latest;
  std::erase_if(changes, [&](const auto& item) { return has(now, item); });
  if (!changes.empty() && !trainer_.Retune(changes)) RequireSameSettings(latest, now);
  first_parameters_ = at_first;
}

void Run::NoteRound() {
  start_.reset();
  stopping_.Forget();
}

std::vector<Score> Run::Scores(const Schedule& schedule) {
  ScoredSets& scored = trainer_.scored();
  std::vector<Score> scores;
  if (schedule.score_training) scored.Evaluate("train", scored.training(), schedule.own, scores);
  for (const auto& [name, data] : validation_) scored.Evaluate(name, data, schedule.own, scores);
  return scores;
}

void Run::KeepIfBest() {
  const Model& model = trainer_.model();
  if (stopping_.best_rounds() == model.rounds())
    at_best_ = {model.tree_weights, model.objective_state};
}

Model Run::Result() const {
  Model model = trainer_.model();
  if (stopping_.Cuts() && stopping_.best_rounds() < model.rounds()) {
    KeepRounds(model, stopping_.best_rounds());
    model.tree_weights = at_best_.tree_weights;
    model.objective_state = at_best_.objective_state;
  }
  RequireSameModel(trainer_.team(), model);
  return model;
}

Identity Run::IdentityOf(const Schedule& schedule) {
  if (sets_.empty()) sets_.push_back(trainer_.Identify("train", trainer_.scored().training()));
  for (const auto& [name, data] : std::span(validation_).subspan(sets_.size() - 1)) {
    sets_.push_back(trainer_.Identify(name, data));
  }
  return {SettingsOf(schedule, trainer_.revisers()), sets_};
}

Model Run::Checkpoint(const Schedule& schedule) {
  KeepIfBest();
  Model checkpoint = trainer_.WithUnrevised();
  checkpoint.checkpoint = ToText({.course = {first_, trainer_.model().rounds(), schedule.rounds},
                                  .parameters = first_parameters_,
                                  .identity = IdentityOf(schedule),
                                  .best = stopping_.best(),
                                  .best_rounds = stopping_.best_rounds(),
                                  .at_best = at_best_});
  return checkpoint;
}

}  // namespace graft
