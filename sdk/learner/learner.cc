#include "learner/learner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <span>

#include "graft/arrays.h"
#include "graft/internal/components.h"
#include "graft/internal/lists.h"
#include "graft/internal/parameter_names.h"

namespace graft {
namespace {

// The core reports a value that is no number.
int64_t CountOf(const Parameters& parameters, std::string_view name) {
  return std::strtoll(ValueOf(parameters, name).c_str(), nullptr, 10);
}

// The caller's derivatives need no labels, but labels tell the core how many outputs there are.
Dataset Labelled(const Dataset& data, const Parameters& parameters, const Host& host) {
  const MatrixInfo& info = data.Info();
  const bool are_elsewhere =
      info.rows == 0 || (host.team.Divides(Split::kColumns) && host.team.rank() > 0);
  if (!info.labels.empty() || !info.label_bounds.empty() || are_elsewhere) return data;
  static constexpr float kZero = 0;
  const int64_t targets = std::max<int64_t>(CountOf(parameters, "num_target"), 1);
  return With(data, {{"label", Array{.data = &kZero, .rows = info.rows, .columns = targets}}},
              host);
}

// A Scorer warns of any other.
Parameters ForScoring(Parameters given, Registry& registry) {
  std::vector lists{PredictionParameters()};
  for (const Component* component : registry.Components("cpu")) {
    if (component->interface_id != GRAFT_METRIC && component->interface_id != GRAFT_PREDICTOR)
      continue;
    lists.push_back(DeclaredBy(*component));
  }
  std::erase_if(given, [&](const auto& item) {
    return std::ranges::none_of(lists, [&](std::span<const GraftParameter> list) {
      return std::ranges::any_of(list, [&](const GraftParameter& parameter) {
        return IsCalled(item.first, parameter.name, parameter.aliases);
      });
    });
  });
  return given;
}

}  // namespace

Parameters WithConventions(Parameters given, bool own_derivatives) {
  if (ValueOf(given, "objective").empty() && CountOf(given, "num_class") > 1) {
    given.emplace_back("objective", "multi:softmax");
  }
  if (own_derivatives && ValueOf(given, "base_score").empty()) {
    given.emplace_back("base_score", "0.5");
  }
  return given;
}

void Learner::Set(const Parameters& changes) {
  const std::scoped_lock lock(mutex_);
  for (const auto& change : changes) MainName(change.first, *host_.registry);
  Parameters merged = WithDefaults(changes, parameters_, *host_.registry);
  if (std::ranges::is_permutation(merged, parameters_)) return;
  if (run_ && !run_->booster->Retune(changes)) Release();
  parameters_ = std::move(merged);
  serving_.reset();
}

void Learner::Join(const Team& team) {
  const std::scoped_lock lock(mutex_);
  if (team == host_.team) return;
  Release();
  serving_.reset();
  host_.team = team;
}

void Learner::Unset() {
  const std::scoped_lock lock(mutex_);
  Release();
  parameters_.clear();
  serving_.reset();
}

Parameters Learner::parameters() const {
  const std::scoped_lock lock(mutex_);
  return parameters_;
}

Attributes Learner::attributes() const {
  const std::scoped_lock lock(mutex_);
  return attributes_;
}

void Learner::SetAttribute(const std::string& name, const std::optional<std::string>& value) {
  const std::scoped_lock lock(mutex_);
  if (value) {
    attributes_[name] = *value;
  } else {
    attributes_.erase(name);
  }
}

void Learner::Load(Model model) {
  const std::scoped_lock lock(mutex_);
  Release();
  attributes_ = model.attributes;
  model_ = std::move(model);
  loaded_ = true;
  serving_.reset();
}

bool Learner::has_model() const {
  const std::scoped_lock lock(mutex_);
  return run_ || model_;
}

const Model& Learner::model() const {
  if (run_) return run_->booster->model();
  if (!model_) throw Error("the booster has no model yet: train it, or load one");
  return *model_;
}

Model Learner::Snapshot() const {
  const std::scoped_lock lock(mutex_);
  return WithAttributes(model());
}

Model Learner::WithAttributes(Model model) const {
  model.attributes = attributes_;
  return model;
}

void Learner::Edit(const std::function<void(Model&)>& editor) {
  const std::scoped_lock lock(mutex_);
  Model edited = Snapshot();
  editor(edited);
  Load(std::move(edited));
}

Booster& Learner::BoosterFor(const Dataset& training, bool own_derivatives) {
  if (training_) throw Error("a booster cannot be trained from within its own training");
  const bool goes_on = has_model() && (loaded_ || model().rounds() > 0);
  if (run_ && run_->data.Is(training) && (goes_on || run_->own_derivatives == own_derivatives)) {
    return *run_->booster;
  }
  Release();
  const Dataset data = own_derivatives ? Labelled(training, parameters_, host_) : training;
  run_ = {training, own_derivatives,
          goes_on ? std::make_unique<Booster>(data, parameters_, Snapshot(), host_)
                  : std::make_unique<Booster>(data, WithConventions(parameters_, own_derivatives),
                                              host_)};
  serving_.reset();
  return *run_->booster;
}

void Learner::Release() {
  const std::scoped_lock lock(mutex_);
  if (training_) {
    throw Error("while a booster trains, only how its trees grow can change, as with eta");
  }
  if (run_) model_ = run_->booster->model();
  run_.reset();
}

bool Learner::Keeps(const Dataset& training) const {
  const std::scoped_lock lock(mutex_);
  return run_ && run_->data.Is(training);
}

void Learner::Train(const Dataset& training, const NamedSets& validation, Schedule schedule,
                    bool resumes) {
  const std::scoped_lock lock(mutex_);
  Release();
  const int64_t first = resumes ? CourseOf(model()).first : 0;
  Booster& booster = BoosterFor(training, schedule.own.objective != nullptr);
  for (const char* stale : {"best_iteration", "best_score"}) attributes_.erase(stale);
  if (schedule.rounds >= 0) schedule.rounds += resumes ? first : booster.model().rounds();
  if (schedule.on_checkpoint) {
    schedule.on_checkpoint = [this, take = schedule.on_checkpoint](Model checkpoint) {
      take(WithAttributes(std::move(checkpoint)));
    };
  }
  training_ = true;
  try {
    for (const auto& [name, data] : validation) booster.AddValidation(name, data);
    model_ = resumes ? booster.Resume(schedule) : booster.Train(schedule);
  } catch (...) {
    training_ = false;
    Release();
    throw;
  }
  training_ = false;
  if (const std::optional<Score> best = booster.best_score(); best && schedule.early_stop > 0) {
    attributes_["best_iteration"] = fmt::to_string(model_->rounds() - 1);
    attributes_["best_score"] = fmt::to_string(best->value);
  }
  run_.reset();
  serving_.reset();
}

void Learner::Prepare(const Dataset& training) {
  const std::scoped_lock lock(mutex_);
  BoosterFor(training, run_ && run_->own_derivatives);
}

void Learner::Boost(const Dataset& training, const Own& own) {
  const std::scoped_lock lock(mutex_);
  BoosterFor(training, own.objective != nullptr).Boost(own);
}

std::vector<float> Learner::NextMargins(const Dataset& training) {
  const std::scoped_lock lock(mutex_);
  return BoosterFor(training, true).NextMargins();
}

void Learner::Boost(const Dataset& training, View<const float> gradients,
                    View<const float> hessians) {
  const std::scoped_lock lock(mutex_);
  BoosterFor(training, true).Boost(gradients, hessians);
}

std::vector<Score> Learner::Evaluate(const std::string& name, const Dataset& data) {
  const std::scoped_lock lock(mutex_);
  if (run_) return run_->booster->Evaluate(name, data);
  std::vector<Score> scores = ScorerFor()->Evaluate(data);
  for (Score& score : scores) score.data = name;
  return scores;
}

Learner::Predictions Learner::Predict(const Dataset& data, Output output, Rounds rounds) {
  std::unique_lock lock(mutex_);
  if (run_ && data.Info().rows > 0 && rounds.begin == 0 &&
      (rounds.end == 0 || rounds.end == model().rounds()) && run_->booster->Follows(data)) {
    std::vector<float> values = run_->booster->Predict(data, output);
    const int64_t width = std::ssize(values) / data.Info().rows;
    return {std::move(values), width};
  }
  const std::shared_ptr<const Scorer> scorer = ScorerFor(rounds);
  lock.unlock();
  return {scorer->Predict(data, output), scorer->Width(output)};
}

std::shared_ptr<const Scorer> Learner::ScorerFor(Rounds rounds, const std::string& device) {
  const std::scoped_lock lock(mutex_);
  const Model& whole = model();
  if (rounds.end == 0) rounds.end = whole.rounds();
  if (!serving_ || serving_->rounds != rounds || serving_->device != device ||
      serving_->model_rounds != whole.rounds()) {
    Parameters given = ForScoring(parameters_, *host_.registry);
    if (!device.empty()) given = WithDefaults({{"device", device}}, given, *host_.registry);
    serving_ = {
        rounds, device, whole.rounds(),
        rounds == Rounds{0, whole.rounds()}
            ? std::make_shared<Scorer>(whole, given, host_)
            : std::make_shared<Scorer>(Slice(whole, rounds.begin, rounds.end), given, host_)};
  }
  return serving_->scorer;
}

}  // namespace graft
