#include "graft/booster.h"

#include <algorithm>
#include <iterator>

#include "boosting/blame.h"
#include "boosting/early_stopping.h"
#include "boosting/evaluation.h"
#include "boosting/recipe.h"
#include "data/column_major.h"
#include "data/sliced_matrix.h"
#include "data/staged_matrix.h"
#include "data/weightless.h"
#include "fail.h"
#include "float_environment.h"
#include "runtime/instance.h"

namespace graft {
namespace {

std::shared_ptr<DMatrix> TrainingRows(const Dataset& data, Context context) {
  About(data.name(), [&] {
    RequireLabelledRows(data.Info());
    if (data.Info().columns.empty()) Fail("the data has no feature columns");
  });
  return WithoutWeightlessRows(data.matrix(), context);
}

Model FirstRounds(Model model, int64_t rounds) {
  model.round_offsets.resize(rounds + 1);
  model.trees.resize(model.round_offsets.back());
  return model;
}

}  // namespace

class Booster::State {
 public:
  State(const Dataset& training, const Parameters& given, const Host& host)
      : options_(ReadOptions<TrainingOptions>(given)),
        runtime_(options_.device, options_.Apply(host)),
        context_(runtime_.context()),
        source_(TrainingRows(training, context_)),
        recipe_(MakeRecipe(source_->Info(), WithoutWeightlessName(training), given, options_,
                           runtime_, *host.registry)),
        model_(std::move(recipe_.model)),
        objective_(runtime_.MakeObjective(recipe_.objective->name, given)),
        updater_(runtime_.MakeUpdater(recipe_.updater->name, given)),
        predictor_(runtime_.MakePredictor(options_.predictor, given)),
        metrics_(runtime_, recipe_.metrics, given),
        stopping_(TableOf<GraftMetricTable>(*metrics_.components().back()).higher_is_better != 0),
        data_(UpdaterInput(training, given)),
        training_(source_->Info(), model_, context_),
        derivatives_(context_, 2 * source_->Info().rows * model_.outputs()) {
    About(WithoutWeightlessName(training),
          [&] { objective_->Start(training_.rows(), model_.base_scores); });
    if (!recipe_.base_scores.empty()) model_.base_scores = recipe_.base_scores;
    CheckStartingScores(*recipe_.objective, model_.base_scores);
    training_.Start(source_->Info(), model_, *predictor_);
    source_.reset();
  }

  void AddValidation(const std::string& name, const Dataset& data) {
    validation_.push_back(ValidationSet::Make(name, data, model_, options_, *predictor_, context_));
    stopping_.Forget();
  }

  Model Train(const Schedule& schedule) {
    if (schedule.rounds < 0) Fail("the number of rounds cannot be {}", schedule.rounds);
    if (schedule.early_stop > 0 && validation_.empty()) {
      Fail("early stopping needs a validation set");
    }
    while (model_.rounds() < schedule.rounds && !schedule.stop.stop_requested() &&
           !stopping_.ShouldStop(model_.rounds(), schedule.early_stop)) {
      Boost();
      const std::vector<Score> scores = Evaluate(schedule.score_training);
      if (!validation_.empty()) stopping_.Observe(model_.rounds(), scores.back().value);
      if (schedule.on_round) schedule.on_round(model_.rounds(), scores);
    }
    context_.Wait();
    const bool cut = schedule.early_stop > 0 && stopping_.best_rounds() > 0;
    return FirstRounds(model_, cut ? stopping_.best_rounds() : model_.rounds());
  }

  std::vector<float> Margins() const {
    const View<float> margins = training_.margins();
    std::vector<float> by_output(margins.rows() * margins.columns());
    context_.Copy(by_output.data(), margins.data(), std::ssize(by_output));
    context_.Wait();
    return ToColumnMajor(View(by_output.data(), margins.columns(), margins.rows()));  // transposed
  }

 private:
  // One round.
  void Boost() {
    const Round round{model_.rounds(), data_.get(), Derivative(0), Derivative(1),
                      training_.margins()};
    context_.Timed("gradients", [&] {
      objective_->Differentiate(training_.rows(), round.number, {Derivative(0), Derivative(1)});
    });
    std::vector<Tree> trees = Grow(round);
    if (!validation_.empty()) {
      context_.Timed("validation", [&] {
        predictor_->Load({trees, model_.base_scores, model_.link});
        for (ValidationSet& set : validation_) set.rows.Advance(*set.features, *predictor_);
      });
    }
    std::ranges::move(trees, std::back_inserter(model_.trees));
    model_.round_offsets.push_back(std::ssize(model_.trees));
  }

  // An updater that checks the gradients does not know whose they are, so its failure is looked
  // into.
  std::vector<Tree> Grow(const Round& round) {
    if (TableOf<GraftUpdaterTable>(*recipe_.updater).checks_gradients == 0) {
      CheckDerivatives(*recipe_.objective, round, context_);
    }
    try {
      return updater_->Update(round);
    } catch (const Error&) {
      CheckDerivatives(*recipe_.objective, round, context_);
      throw;
    }
  }

  std::vector<Score> Evaluate(bool score_training) {
    std::vector<Score> scores;
    if (!score_training && validation_.empty()) return scores;
    context_.Timed("metrics", [&] {
      if (score_training) metrics_.Evaluate("train", training_, scores);
      for (const ValidationSet& set : validation_) metrics_.Evaluate(set.name, set.rows, scores);
    });
    return scores;
  }

  // The gradients (0) or the Hessians (1).
  View<float> Derivative(int64_t order) const {
    const View<float> like = training_.margins();
    return View<float>::ColumnMajor(derivatives_.data() + order * derivatives_.size() / 2,
                                    like.rows(), like.columns(), like.device());
  }

  std::shared_ptr<DMatrix> UpdaterInput(const Dataset& training, const Parameters& given) const {
    const bool absent_is_zero = options_.absent == "zero";
    if (recipe_.input == nullptr)
      return std::make_shared<StagedMatrix>(source_, context_, absent_is_zero);
    const std::string key =
        fmt::format("{}\n{}:{}\n{}\n{}", recipe_.input->file.string(), runtime_.kind(),
                    context_.device(), options_.absent, ToJson(Configure(*recipe_.input, given)));
    return training.Derived(key, [&] {
      StagedMatrix staged(context_.device() == GRAFT_HOST ? source_ : Sliced(source_), context_,
                          absent_is_zero);
      context_.Timed("copy", [&] { staged.ReadPage(0); });
      return About(training.name(), [&] {
        return runtime_.MakeMatrix(recipe_.input->name, {.source = &staged}, given);
      });
    });
  }

  TrainingOptions options_;
  Runtime runtime_;
  Context context_;
  std::shared_ptr<DMatrix> source_;  // only while constructing
  Recipe recipe_;
  Model model_;
  std::unique_ptr<Objective> objective_;
  std::unique_ptr<TreeUpdater> updater_;
  std::unique_ptr<Predictor> predictor_;
  Metrics metrics_;
  EarlyStopping stopping_;
  std::shared_ptr<DMatrix> data_;
  LabelledRows training_;
  Buffer<float> derivatives_;
  std::vector<ValidationSet> validation_;
};

Booster::Booster(const Dataset& training, const Parameters& parameters, const Host& host) {
  const DefaultFloatEnvironment environment;
  state_ = std::make_unique<State>(training, parameters, host);
}

Booster::~Booster() = default;

void Booster::AddValidation(const std::string& name, const Dataset& data) {
  const DefaultFloatEnvironment environment;
  state_->AddValidation(name, data);
}

Model Booster::Train(const Schedule& schedule) {
  const DefaultFloatEnvironment environment;
  return state_->Train(schedule);
}

std::vector<float> Booster::Margins() const { return state_->Margins(); }

}  // namespace graft
