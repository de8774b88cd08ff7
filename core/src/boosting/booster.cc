#include "graft/booster.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "arrays/described_matrix.h"
#include "boosting/base_margins.h"
#include "boosting/blame.h"
#include "boosting/dropout.h"
#include "boosting/intercept.h"
#include "boosting/recipe.h"
#include "boosting/run_schedule.h"
#include "boosting/scored_sets.h"
#include "boosting/training_margins.h"
#include "boosting/updaters.h"
#include "fail.h"
#include "graft/page_view.h"
#include "model/check_tree.h"
#include "model/intercepts.h"
#include "model/weighted_trees.h"
#include "team/steps.h"

namespace graft {
namespace {

Runtime Open(const Dataset& data, const Parameters& given, const std::optional<Model>& start,
             const Host& host) {
  RequireSameParameters(host.team, given, *host.registry);
  host.team.RequireSame({{"continue", start ? "a model" : "none"}});
  if (start) RequireSameModel(host.team, *start);
  const auto options = ReadOptions<PredictionOptions>(given);
  Runtime runtime(options.device, options.Apply(host));
  RequireFieldsFrom(runtime.context().device(), "is in use", *data.matrix());
  return runtime;
}

void KeepRounds(Model& model, int64_t rounds, std::vector<float> tree_weights) {
  model.round_offsets.resize(rounds + 1);
  model.trees.resize(model.round_offsets.back());
  model.tree_weights = std::move(tree_weights);
}

}  // namespace

class Booster::State {
 public:
  State(const Dataset& data, const Parameters& given, const std::optional<Model>& start,
        const Host& host)
      : registry_(host.registry),
        runtime_(Open(data, given, start, host)),
        context_(runtime_.context()),
        options_(ReadOptions<TrainingOptions>(Inherit(given, start, runtime_, *host.registry))),
        data_(data, start, options_, runtime_),
        recipe_(MakeRecipe(data_, given, start, runtime_, *host.registry)),
        model_(std::move(recipe_.model)),
        predictor_(runtime_.MakePredictor(options_.predictor, recipe_.parameters)),
        updaters_(MakeUpdaters(recipe_.parameters)),
        training_(data_, model_, *predictor_, context_),
        scored_(data, training_, model_, {runtime_, recipe_.metrics, recipe_.parameters}, options_,
                *predictor_, context_, options_.Apply(host)),
        derivatives_(context_, 2 * data_.rows().info().rows * model_.outputs()) {
    for (const Tree& tree : model_.trees)
      CheckTree(tree, std::ssize(model_.columns), model_.outputs());
    About(data_.name(),
          [&] { recipe_.objective->Start(training_.rows().rows(), model_.base_scores); });
    if (!recipe_.base_scores.empty()) model_.base_scores = recipe_.base_scores;
    CheckStartingScores(*recipe_.component, model_.base_scores);
    if (options_.process_type == "update") {
      revised_ = model_;
      KeepRounds(model_, 0, {});
    }
    if (options_.offset && model_.trees.empty()) FindIntercepts();
  }

  void AddValidation(const std::string& name, const Dataset& data) {
    scored_.Follow(data);
    validation_.emplace_back(name, data);
    stopping_.Forget();
  }

  Model Train(const Schedule& schedule) {
    CheckSchedule(schedule, team());
    if (schedule.early_stop > 0 &&
        (validation_.empty() || !(scored_.has_metrics() || schedule.own.metric))) {
      Fail("early stopping needs a validation set and a metric");
    }
    stopping_.Follow(schedule);
    if (schedule.early_stop > 0 && !stopping_.best() && model_.rounds() > 0) {
      stopping_.Observe(model_.rounds(), Scores(schedule));  // The model so far may prove the best.
    }
    RunSchedule(
        schedule, team(), model_.rounds(),
        revised_ ? std::min(schedule.rounds, revised_->rounds()) : schedule.rounds, stopping_,
        [&](const Parameters& changes) { return Retune(changes); },
        [&] {
          if (stopping_.best_rounds() == model_.rounds()) best_tree_weights_ = model_.tree_weights;
          Boost(schedule.own);
          return Scores(schedule);
        });
    context_.Wait();
    Model model = model_;
    if (stopping_.Cuts() && stopping_.best_rounds() < model.rounds()) {
      KeepRounds(model, stopping_.best_rounds(), best_tree_weights_);
    }
    RequireSameModel(team(), model);
    return model;
  }

  void Boost(const Own& own) {
    if (own.objective) {
      const std::vector<float> margins = NextMargins();
      std::vector<float> derivatives(2 * margins.size());
      const int64_t rows = data_.given_rows();
      const View<float> both(derivatives.data(), 2 * rows, model_.outputs());
      if (rows > 0)
        own.objective(scored_.training(), {margins.data(), rows, model_.outputs()},
                      both.Rows(0, rows), both.Rows(rows, rows));
      return Boost(both.Rows(0, rows), both.Rows(rows, rows));
    }
    const Rows rows = NextRows();
    context_.Timed("gradients",
                   [&] { recipe_.objective->Differentiate(rows, model_.rounds(), Derivatives()); });
    AddRound();
  }

  void Boost(View<const float> gradients, View<const float> hessians) {
    training_.Upload("gradient", gradients, Derivatives().gradients);
    training_.Upload("Hessian", hessians, Derivatives().hessians);
    NextRows();
    AddRound();
  }

  bool Retune(const Parameters& changes) {
    RequireSameParameters(team(), changes, *registry_);
    std::optional<Parameters> parameters = Retuned(recipe_, changes, runtime_, *registry_);
    if (!parameters) return false;
    updaters_ = MakeUpdaters(*parameters);
    recipe_.parameters = std::move(*parameters);
    model_.parameters = Record(recipe_);
    return true;
  }

  std::vector<float> Margins() {
    return training_.Without({}).Margins(data_.given_rows(), kMissing);
  }

  std::vector<float> NextMargins() {
    NextRows();
    return training_.rows().Margins(data_.given_rows(), 0);
  }

  const Team& team() const { return runtime_.team(); }
  const Model& model() const { return model_; }
  EarlyStopping& stopping() { return stopping_; }
  ScoredSets& scored() { return scored_; }

 private:
  std::unique_ptr<Updaters> MakeUpdaters(const Parameters& parameters) const {
    return std::make_unique<Updaters>(recipe_.updaters, data_, parameters, runtime_);
  }

  std::vector<int64_t> Dropped() const {
    if (revised_) return {};  // Its trees have their weights already.
    // The first round's trees hold an offset's intercept.
    const int64_t first = options_.offset && model_.rounds() > 0 ? model_.round_offsets[1] : 0;
    return ChooseDropped(model_, first, options_.dropout, options_.seed);
  }

  // With the margins at which the next round's gradients are taken.
  Rows NextRows() {
    if (intercepts_.empty()) return training_.Without(Dropped()).rows();
    training_.Outdate();
    SetIntercepts(Offsets().view(), intercepts_, training_.rows().margins(), context_);
    return training_.rows().rows();
  }

  // Turns the derivatives into trees, and brings all margins up to the model.
  void AddRound() {
    if (revised_ && model_.rounds() == revised_->rounds())
      Fail("every round of the model has been revised");
    const std::vector<int64_t> dropped = Dropped();
    std::vector<Tree> trees = Grow();
    const bool only_adds = dropped.empty() && intercepts_.empty();
    FoldIntercepts(std::exchange(intercepts_, {}), trees);
    const int64_t first = std::ssize(model_.trees);
    std::ranges::move(trees, std::back_inserter(model_.trees));
    model_.round_offsets.push_back(std::ssize(model_.trees));
    Reweigh(model_, dropped, options_.dropout);

    if (!only_adds) {
      training_.Outdate();
      return scored_.Restart();
    }
    scored_.Add(first);
    if (updaters_->advance_margins()) return;
    predictor_->Load({std::span(model_.trees).subspan(first), model_.base_scores, model_.link});
    training_.rows().Advance(data_.features(), *predictor_);
  }

  // An updater that checks the gradients does not know whose they are, so its failure is looked
  // into.
  std::vector<Tree> Grow() {
    const std::vector<Tree> old_trees = revised_ ? TreesToRevise() : std::vector<Tree>();
    const Rows rows = training_.rows().rows();
    const Round round{model_.rounds(),        nullptr,      Derivatives().gradients,
                      Derivatives().hessians, rows.margins, old_trees};
    const auto check = [&] { CheckDerivatives(*recipe_.component, round, rows.origins, context_); };
    if (!updaters_->check_gradients()) check();
    try {
      return updaters_->Update(round);
    } catch (const Error&) {
      training_.Outdate();  // Some of the round's trees may be in the margins.
      check();
      throw;
    }
  }

  std::vector<Tree> TreesToRevise() const {
    const auto offsets = std::span(revised_->round_offsets).subspan(model_.rounds());
    std::vector<Tree> trees;
    for (int64_t at = offsets[0]; at < offsets[1]; ++at)
      trees.push_back(WeightedTree(*revised_, at));
    UnfoldIntercepts(intercepts_, trees);
    return trees;
  }

  std::vector<Score> Scores(const Schedule& schedule) {
    std::vector<Score> scores;
    if (schedule.score_training)
      scored_.Evaluate("train", scored_.training(), schedule.own, scores);
    for (const auto& [name, data] : validation_) scored_.Evaluate(name, data, schedule.own, scores);
    return scores;
  }

  void FindIntercepts() {
    if (revised_) intercepts_ = NotedIntercepts(*revised_);
    if (!intercepts_.empty()) return;
    intercepts_ = StartMargins(model_, *predictor_, context_);
    if (options_.base_score.empty()) {
      intercepts_ = FitIntercepts(*recipe_.objective, training_.rows().rows(), Offsets().view(),
                                  intercepts_, Derivatives(), context_);
    }
    NoteIntercepts(intercepts_, model_);
  }

  BaseMargins Offsets() const { return {data_.rows().info(), model_}; }

  Gradients Derivatives() const {
    const auto half = [&](int64_t index) {
      return View<float>::ColumnMajor(derivatives_.data() + index * derivatives_.size() / 2,
                                      data_.rows().info().rows, model_.outputs(),
                                      context_.device());
    };
    return {half(0), half(1)};
  }

  std::shared_ptr<Registry> registry_;
  Runtime runtime_;
  Context context_;
  TrainingOptions options_;
  TrainingSet data_;
  Recipe recipe_;
  Model model_;
  std::unique_ptr<Predictor> predictor_;
  std::unique_ptr<Updaters> updaters_;
  TrainingMargins training_;
  ScoredSets scored_;
  Buffer<float> derivatives_;
  std::vector<std::pair<std::string, Dataset>> validation_;
  EarlyStopping stopping_;
  std::optional<Model> revised_;          // under process_type=update
  std::vector<float> intercepts_;         // with an offset, until the first round takes them
  std::vector<float> best_tree_weights_;  // since later rounds change them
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

Booster::~Booster() = default;

void Booster::AddValidation(const std::string& name, const Dataset& data) {
  Jointly(state_->team(), [&] { state_->AddValidation(name, data); });
}

Model Booster::Train(const Schedule& schedule) {
  return Jointly(state_->team(), [&] { return state_->Train(schedule); });
}

std::optional<Score> Booster::best_score() const { return state_->stopping().best(); }

void Booster::Boost(const Own& own) {
  Jointly(state_->team(), [&] { state_->Boost(own); });
  state_->stopping().Forget();
}

void Booster::Boost(View<const float> gradients, View<const float> hessians) {
  Jointly(state_->team(), [&] { state_->Boost(gradients, hessians); });
  state_->stopping().Forget();
}

bool Booster::Retune(const Parameters& changes) {
  return Jointly(state_->team(), [&] { return state_->Retune(changes); });
}

const Model& Booster::model() const { return state_->model(); }

std::vector<Score> Booster::Evaluate(const std::string& name, const Dataset& data, const Own& own) {
  std::vector<Score> scores;
  Jointly(state_->team(), [&] {
    state_->scored().Follow(data);
    state_->scored().Evaluate(name, data, own, scores);
  });
  return scores;
}

bool Booster::Follows(const Dataset& data) const { return state_->scored().Follows(data); }

std::vector<float> Booster::Predict(const Dataset& data, Output output) const {
  return Jointly(Predicting(state_->team()),
                 [&] { return state_->scored().Predict(data, output); });
}

std::vector<float> Booster::Margins() const {
  return Jointly(Predicting(state_->team()), [&] { return state_->Margins(); });
}

std::vector<float> Booster::NextMargins() const {
  return Jointly(Predicting(state_->team()), [&] { return state_->NextMargins(); });
}

}  // namespace graft
