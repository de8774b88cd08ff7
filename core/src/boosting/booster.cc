// Each call of the host's becomes one step of all the ranks.
#include "graft/booster.h"

#include <optional>
#include <utility>

#include "boosting/run.h"
#include "boosting/trainer.h"
#include "team/steps.h"

namespace graft {

struct Booster::State {
  State(const Dataset& data, const Parameters& given, const std::optional<Model>& start,
        const Host& host)
      : trainer(data, given, start, host), run(trainer, start) {}

  const Team& team() const { return trainer.team(); }

  Trainer trainer;
  Run run;
};

Booster::Booster(const Dataset& training, const Parameters& parameters, const Host& host)
    : state_(Jointly(host.team, [&] {
        return std::make_unique<State>(training, parameters, std::nullopt, host);
      })) {}

Booster::Booster(const Dataset& training, const Parameters& parameters, Model start,
                 const Host& host)
    : state_(Jointly(host.team, [&] {
        return std::make_unique<State>(training, parameters, std::move(start), host);
      })) {}

Booster::Booster(Booster&&) noexcept = default;
Booster& Booster::operator=(Booster&&) noexcept = default;
Booster::~Booster() = default;

void Booster::AddValidation(const std::string& name, const Dataset& data) {
  Jointly(state_->team(), [&] { state_->run.AddValidation(name, data); });
}

Model Booster::Train(const Schedule& schedule) {
  return Jointly(state_->team(), [&] { return state_->run.Train(schedule); });
}

Model Booster::Resume(const Schedule& schedule) {
  return Jointly(state_->team(), [&] { return state_->run.Resume(schedule); });
}

std::optional<Score> Booster::best_score() const { return state_->run.best(); }

void Booster::Boost(const Own& own) {
  Jointly(state_->team(), [&] { state_->trainer.Boost(own); });
  state_->run.NoteRound();
}

void Booster::Boost(View<const float> gradients, View<const float> hessians) {
  Jointly(state_->team(), [&] { state_->trainer.Boost(gradients, hessians); });
  state_->run.NoteRound();
}

bool Booster::Retune(const Parameters& changes) {
  return Jointly(state_->team(), [&] { return state_->trainer.Retune(changes); });
}

const Model& Booster::model() const { return state_->trainer.model(); }

std::vector<Score> Booster::Evaluate(const std::string& name, const Dataset& data, const Own& own) {
  std::vector<Score> scores;
  Jointly(state_->team(), [&] {
    state_->trainer.scored().Follow(data);
    state_->trainer.scored().Evaluate(name, data, own, scores);
  });
  return scores;
}

bool Booster::Follows(const Dataset& data) const { return state_->trainer.scored().Follows(data); }

std::vector<float> Booster::Predict(const Dataset& data, Output output) const {
  return Jointly(Predicting(state_->team()),
                 [&] { return state_->trainer.scored().Predict(data, output); });
}

std::vector<float> Booster::Margins() const {
  return Jointly(Predicting(state_->team()), [&] { return state_->trainer.Margins(); });
}

std::vector<float> Booster::NextMargins() const {
  return Jointly(Predicting(state_->team()), [&] { return state_->trainer.NextMargins(); });
}

}  // namespace graft
