// Training and cross-validation, with Python's functions as the loss, the metric and the hooks.
#include <algorithm>

#include "bindings.h"
#include "graft/internal/atomic_file.h"
#include "graft/internal/resuming.h"
#include "graft/validation.h"
#include "learner/learner.h"

namespace graft::python {
namespace {

using Scores = std::vector<std::tuple<std::string, std::string, double, double>>;

Scores ToPython(std::span<const Score> scores) {
  Scores tuples;
  for (const Score& one : scores) tuples.emplace_back(one.data, one.metric, one.value, one.spread);
  return tuples;
}

// Python may keep or change what it is given, so it gets copies. The views here are contiguous.
nb::object Call(nb::handle function, const Dataset& data, View<const float> values) {
  std::vector copy(values.data(), values.data() + values.rows() * values.columns());
  return function(Dataset(data), ToNumpy(std::move(copy), {values.rows(), values.columns()}));
}

void Fill(View<float> to, nb::handle from) {
  const auto values = nb::cast<Contiguous<float>>(from);
  if (std::cmp_not_equal(values.size(), to.rows() * to.columns())) {
    throw Error("the objective's derivatives are of the wrong size");
  }
  std::copy_n(values.data(), values.size(), to.data());
}

// From a graftboost._functions.Functions, which must outlive the result.
Own OwnOf(nb::handle functions) {
  Own own;
  if (!functions.attr("objective").is_none()) {
    own.objective = [functions](const Dataset& data, View<const float> margins,
                                View<float> gradients, View<float> hessians) {
      const nb::gil_scoped_acquire acquire;
      const nb::object both = Call(functions.attr("differentiate"), data, margins);
      Fill(gradients, both[0]);
      Fill(hessians, both[1]);
    };
  }
  if (!functions.attr("metric").is_none()) {
    own.metric = [functions](const Dataset& data, View<const float> values) {
      const nb::gil_scoped_acquire acquire;
      using Results = std::vector<std::tuple<std::string, double, bool>>;
      std::vector<Score> scores;
      for (auto& [name, value, higher] :
           nb::cast<Results>(Call(functions.attr("measure"), data, values))) {
        scores.push_back({"", std::move(name), value, higher});
      }
      return scores;
    };
  }
  return own;
}

// From a graftboost._run.Run, which must outlive the result. Python looks for Ctrl-C in each hook.
Schedule ScheduleOf(nb::handle run) {
  const nb::object stopping = run.attr("stopping");
  std::stop_source stop;
  return {.rounds = nb::cast<int64_t>(run.attr("rounds")),
          .early_stop = nb::cast<int64_t>(stopping.attr("rounds")),
          .watch = {nb::cast<std::optional<std::string>>(stopping.attr("data_name")).value_or(""),
                    nb::cast<std::optional<std::string>>(stopping.attr("metric_name")).value_or(""),
                    nb::cast<std::optional<bool>>(stopping.attr("maximize")),
                    nb::cast<double>(stopping.attr("min_delta"))},
          .own = OwnOf(run.attr("functions")),
          .before_round =
              [run, stop](int64_t) mutable {
                const nb::gil_scoped_acquire acquire;
                const auto [done, changes] =
                    nb::cast<std::pair<bool, Parameters>>(run.attr("before_round")());
                if (done) stop.request_stop();
                return changes;
              },
          .on_round =
              [run, stop](int64_t, std::span<const Score> scores) mutable {
                const nb::gil_scoped_acquire acquire;
                if (nb::cast<bool>(run.attr("after_round")(ToPython(scores)))) stop.request_stop();
              },
          .stop = stop.get_token()};
}

// In place of any model that its run went on from. Returns the rounds that the run has added.
int64_t LoadCheckpoint(Learner& learner, const std::string& path) {
  const Team team = InTeam(learner).host().team;
  Model checkpoint;
  team.Together([&] { checkpoint = LoadOnRankZero(team, path); });
  if (learner.has_model()) RequireContinues(checkpoint, learner.Snapshot(), learner.parameters());
  const Course course = CourseOf(checkpoint);
  learner.Load(std::move(checkpoint));
  return course.done - course.first;
}

// A run may replace the checkpoint that it goes on from, and no other.
void RequireNoOtherRun(const Learner& learner, const std::string& path) {
  const std::optional<Course> there = UnfinishedRunIn(path);
  if (!there) return;
  if (learner.has_model() && learner.Snapshot().checkpoint == LoadModel(path).checkpoint) return;
  throw Error(path + " holds a run that was saved after round " + std::to_string(there->done) +
              " of " + std::to_string(there->last) +
              " (to go on with it, give resume=True; to replace it, delete it)");
}

// There are checkpoints if `path` is not empty. They get any `classes` for their names. Returns
// whether the run went past the last of them.
bool Train(Learner& learner, const Dataset& data, const NamedSets& sets, nb::handle run,
           const std::string& path, int64_t every, bool at_end, bool resumes,
           const std::vector<std::string>& classes) {
  Schedule schedule = ScheduleOf(run);
  const nb::gil_scoped_release release;
  const Team team = InTeam(learner).host().team;
  std::optional<int64_t> stopped_at;
  if (!path.empty()) {
    schedule.checkpoint_every = every;
    schedule.checkpoint_at_end = at_end;
    schedule.on_checkpoint = [&](Model checkpoint) {
      if (!classes.empty()) checkpoint.classes = classes;
      if (team.rank() == 0) Save(checkpoint, path);
    };
    TrackStop(schedule, stopped_at);
    team.Together([&] {
      if (team.rank() > 0) return;
      AtomicFile::Probe(path, path + ": cannot save a checkpoint");
      if (!resumes) RequireNoOtherRun(learner, path);
    });
  }
  learner.Train(data, sets, schedule, resumes);
  return !stopped_at;
}

using Rows = Contiguous<int64_t>;

std::vector<Scores> Validate(const Dataset& data, const std::vector<std::pair<Rows, Rows>>& splits,
                             const Parameters& parameters, nb::handle run) {
  Schedule schedule = ScheduleOf(run);
  schedule.score_training = true;
  const nb::gil_scoped_release release;
  std::vector<Fold> folds;
  folds.reserve(splits.size());
  for (const auto& [training, held_out] : splits)
    folds.push_back({ToVector(training), ToVector(held_out)});
  std::vector<Scores> history;
  for (const auto& scores :
       CrossValidate(data, folds, WithConventions(parameters, schedule.own.objective != nullptr),
                     schedule, MakeHost())) {
    history.push_back(ToPython(scores));
  }
  return history;
}

auto Deal(const Dataset& data, const Parameters& parameters, int64_t count,
          std::optional<bool> stratified, int64_t seed) {
  std::vector<std::pair<Numpy<int64_t>, Numpy<int64_t>>> splits;
  for (Fold& fold : Released([&] {
         Dealing dealing = DealingFor(data, WithConventions(parameters, false), MakeHost());
         if (stratified && dealing.by != Dealing::kGroups) {
           dealing.by = *stratified ? Dealing::kClasses : Dealing::kRows;
         }
         return MakeFolds(data, count, {dealing.by, seed}, MakeHost());
       })) {
    splits.emplace_back(ToNumpy(std::move(fold.training)), ToNumpy(std::move(fold.held_out)));
  }
  return splits;
}

std::pair<Dataset, Dataset> Divide(const Dataset& data, const Parameters& parameters,
                                   double share) {
  const Fold fold = HoldOut(
      data, share, DealingFor(data, WithConventions(parameters, false), MakeHost()), MakeHost());
  return {data.Part(fold.training), data.Part(fold.held_out)};
}

}  // namespace

void BindTraining(nb::module_& module) {
  module.def("train", Train);
  module.def("load_checkpoint", LoadCheckpoint, WithoutGil());
  module.def("boost", [](Learner& learner, const Dataset& data, nb::handle functions) {
    const Own own = OwnOf(functions);
    Released([&] { InTeam(learner).Boost(data, own); });
  });
  module.def("evaluate", [](Learner& learner, const std::string& name, const Dataset& data) {
    return ToPython(Released([&] { return InTeam(learner).Evaluate(name, data); }));
  });
  module.def("cross_validate", Validate);
  module.def("make_folds", Deal, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def("hold_out", Divide, WithoutGil());
}

}  // namespace graft::python
