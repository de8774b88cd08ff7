#include "boosting/trainer.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include "arrays/described_matrix.h"
#include "boosting/blame.h"
#include "boosting/digest.h"
#include "boosting/dropout.h"
#include "boosting/intercept.h"
#include "graft/detail/fail.h"
#include "graft/internal/agreement.h"
#include "graft/internal/rounds.h"
#include "graft/internal/silent.h"
#include "graft/page_view.h"
#include "model/check_tree.h"
#include "model/intercepts.h"
#include "model/weighted_trees.h"

namespace graft {
namespace {

Runtime Open(const Dataset& data, const Parameters& given, const std::optional<Model>& start,
             const Host& host) {
  RequireSameParameters(host.team, given, *host.registry);
  RequireSameOnAll(host.team, {{"continue", start ? "a model" : "none"}});
  if (start) RequireSameModel(host.team, *start);
  const auto options = ReadOptions<PredictionOptions>(given);
  Runtime runtime(options.device, options.Apply(host));
  RequireFieldsFrom(runtime.context().device(), "is in use", *data.matrix());
  return runtime;
}

std::vector<Tree> WeightedRound(const Model& model, int64_t round) {
  std::vector<Tree> trees;
  for (int64_t at = model.round_offsets[round]; at < model.round_offsets[round + 1]; ++at) {
    trees.push_back(WeightedTree(model, at));
  }
  return trees;
}

void AppendRound(std::vector<Tree> trees, Model& model) {
  std::ranges::move(trees, std::back_inserter(model.trees));
  model.round_offsets.push_back(std::ssize(model.trees));
}

}  // namespace

Trainer::Trainer(const Dataset& data, const Parameters& given, const std::optional<Model>& start,
                 const Host& host)
    : given_(given),
      host_(host),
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
  TakeObjectiveState(start);
  if (options_.process_type == "update") {
    revised_ = model_;
    KeepRounds(model_, 0);
  }
  if (options_.offset && model_.trees.empty()) FindIntercepts();
}

void Trainer::Boost(const Own& own) {
  if (own.objective) {
    const std::vector<float> margins = NextMargins();
    std::vector<float> derivatives(2 * margins.size());
    const int64_t rows = data_.given_rows();
    const View<float> both(derivatives.data(), 2 * rows, model_.outputs());
    if (rows > 0) {
      own.objective(scored_.training(), {margins.data(), rows, model_.outputs()},
                    both.Rows(0, rows), both.Rows(rows, rows));
    }
    return Boost(both.Rows(0, rows), both.Rows(rows, rows));
  }
  const Rows rows = NextRows();
  context_.Timed("gradients",
                 [&] { recipe_.objective->Differentiate(rows, model_.rounds(), Derivatives()); });
  AddRound();
  if (objective_has_state_) model_.objective_state = recipe_.objective->Save();
}

void Trainer::Boost(View<const float> gradients, View<const float> hessians) {
  training_.Upload("gradient", gradients, Derivatives().gradients);
  training_.Upload("Hessian", hessians, Derivatives().hessians);
  NextRows();
  AddRound();
}

bool Trainer::Retune(const Parameters& changes) {
  RequireSameParameters(team(), changes, *host_.registry);
  std::optional<Parameters> parameters = Retuned(recipe_, changes, runtime_, *host_.registry);
  if (!parameters) return false;
  updaters_ = MakeUpdaters(*parameters);
  recipe_.parameters = std::move(*parameters);
  model_.parameters = Record(recipe_);
  return true;
}

std::vector<float> Trainer::Margins() {
  return training_.Without({}).Margins(data_.given_rows(), kMissing);
}

std::vector<float> Trainer::NextMargins() {
  NextRows();
  return training_.rows().Margins(data_.given_rows(), 0);
}

bool Trainer::IsDefault(const Parameters::value_type& parameter) const {
  return std::ranges::any_of(recipe_.used, [&](Declared declared) {
    return std::ranges::count(Resolve(declared, {}), parameter) > 0;
  });
}

Parameters Trainer::LeftOut(const Parameters& recorded) const {
  // The data, another parameter or a host's own objective may have set these.
  std::vector implied{"eval_metric", "updater", "offset", "feature_weights", "base_score"};
  if (IsImplied(model_.objective, data_.whole().info(), options_.num_class, runtime_)) {
    implied.push_back("objective");
  }
  Parameters left = WithDefaults(given_, recorded, recipe_.used);
  std::erase_if(left, [&](const auto& item) {
    return std::ranges::count(given_, item) > 0 || std::ranges::count(implied, item.first) > 0 ||
           IsDefault(item);
  });
  return left;
}

bool Trainer::RegrowsFirstRound(const Own& own) const {
  if (revised_) return false;
  if (model_.rounds() == 0) return true;
  Trainer again(scored_.training(), given_, Slice(model_, 0, 0), Silent(host_));
  again.Boost(own);
  const auto as_saved = [](const Model& model) { return ModelFromJson(ToUbjson(model)).trees; };
  return as_saved(again.model_) == as_saved(Slice(model_, 0, 1));
}

SetIdentity Trainer::Identify(const std::string& name, const Dataset& data) const {
  const bool trains = data.Is(scored_.training());
  const Features& features = trains ? data_.features() : scored_.FeaturesOf(data);
  // Reading the training features would bring them to the device, which may have no room.
  return graft::Identify(name, trains ? *data_.rows().matrix : *features.matrix, features.held,
                         model_, context_);
}

std::string Trainer::revisers() const {
  std::vector<std::string_view> names;
  names.reserve(recipe_.updaters.size());
  for (const Component* updater : recipe_.updaters) names.emplace_back(updater->name);
  return revised_ ? fmt::to_string(fmt::join(names, ",")) : "";
}

void Trainer::SkipRevising(int64_t rounds) {
  if (!revised_ || rounds == 0) return;
  while (model_.rounds() < rounds) AppendRound(WeightedRound(*revised_, model_.rounds()), model_);
  intercepts_.clear();
  training_.Outdate();
  scored_.Restart();
}

Model Trainer::WithUnrevised() const {
  Model whole = model_;
  while (revised_ && whole.rounds() < revised_->rounds()) {
    AppendRound(WeightedRound(*revised_, whole.rounds()), whole);
  }
  return whole;
}

std::unique_ptr<Updaters> Trainer::MakeUpdaters(const Parameters& parameters) const {
  return std::make_unique<Updaters>(recipe_.updaters, data_, parameters, runtime_);
}

void Trainer::TakeObjectiveState(const std::optional<Model>& start) {
  objective_has_state_ = !recipe_.objective->Save().empty();
  if (!objective_has_state_ || !start || start->objective != model_.objective) {
    model_.objective_state.clear();
  }
  if (!model_.objective_state.empty()) recipe_.objective->Restore(model_.objective_state);
}

void Trainer::FindIntercepts() {
  if (revised_) intercepts_ = revised_->intercepts;
  if (!intercepts_.empty()) return;
  intercepts_ = StartMargins(model_, *predictor_, context_);
  if (options_.base_score.empty()) {
    intercepts_ = FitIntercepts(*recipe_.objective, training_.rows().rows(), Offsets().view(),
                                intercepts_, Derivatives(), context_);
  }
  model_.intercepts = intercepts_;
}

std::vector<int64_t> Trainer::Dropped() const {
  if (revised_) return {};  // Its trees have their weights already.
  // The first round's trees hold an offset's intercept.
  const int64_t first = options_.offset && model_.rounds() > 0 ? model_.round_offsets[1] : 0;
  return ChooseDropped(model_, first, options_.dropout, options_.seed);
}

Rows Trainer::NextRows() {
  if (intercepts_.empty()) return training_.Without(Dropped()).rows();
  training_.Outdate();
  SetIntercepts(Offsets().view(), intercepts_, training_.rows().margins(), context_);
  return training_.rows().rows();
}

void Trainer::AddRound() {
  if (revised_ && model_.rounds() == revised_->rounds()) {
    Fail("every round of the model has been revised");
  }
  const std::vector<int64_t> dropped = Dropped();
  std::vector<Tree> trees = Grow();
  const bool only_adds = dropped.empty() && intercepts_.empty();
  FoldIntercepts(std::exchange(intercepts_, {}), trees);
  const int64_t first = std::ssize(model_.trees);
  AppendRound(std::move(trees), model_);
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

// An updater that checks the gradients does not know whose they are, so its failure is looked into.
std::vector<Tree> Trainer::Grow() {
  std::vector<Tree> old_trees;
  if (revised_) {
    old_trees = WeightedRound(*revised_, model_.rounds());
    UnfoldIntercepts(intercepts_, old_trees);
  }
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

Gradients Trainer::Derivatives() const {
  const auto half = [&](int64_t index) {
    return View<float>::ColumnMajor(derivatives_.data() + index * derivatives_.size() / 2,
                                    data_.rows().info().rows, model_.outputs(), context_.device());
  };
  return {half(0), half(1)};
}

}  // namespace graft
