// A model that changes in place, which is what XGBoost's users mean by a booster. It makes the
// core's Booster and Scorer as they are needed, and drops them when they are out of date.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "graft/booster.h"
#include "graft/internal/lists.h"

namespace graft {

// Some of a model's rounds. An `end` of 0 is the model's end.
struct Rounds {
  int64_t begin = 0;
  int64_t end = 0;

  bool operator==(const Rounds&) const = default;
};

using NamedSets = std::vector<std::pair<std::string, Dataset>>;
using Attributes = std::map<std::string, std::string>;

// Threads may share one. Its calls take turns, except that predictions run side by side. From
// within Train's callbacks, whatever would replace the model throws.
class Learner {
 public:
  explicit Learner(Host host = {}) : host_(std::move(host)) {}

  const Host& host() const { return host_; }
  // From now on it works with this team. A change of team lets go of the data.
  void Join(const Team& team);

  // Each replaces any that it had under one of the same names. Throws at an unknown name.
  void Set(const Parameters& changes);
  // Forgets all that were set.
  void Unset();
  // Those that were set. The model's own stand behind them.
  Parameters parameters() const;

  // They are saved with the model, and may be set before there is one.
  Attributes attributes() const;
  void SetAttribute(const std::string& name, const std::optional<std::string>& value);

  // The three after has_model throw if there is none.
  void Load(Model model);
  bool has_model() const;
  Model Snapshot() const;
  // With no copy, and without the attributes.
  template <class Reader>
  auto Read(const Reader& reader) const {
    const std::scoped_lock lock(mutex_);
    return reader(model());
  }
  void Edit(const std::function<void(Model&)>& editor);

  // Adds `schedule.rounds` rounds, and lets go of the data. After early stopping, the attributes
  // best_iteration and best_score are set. If it throws, the rounds so far are kept.
  // If it `resumes`, the model is a checkpoint, and the rounds count from where that run began.
  void Train(const Dataset& training, const NamedSets& validation, Schedule schedule,
             bool resumes = false);

  // These four go a round at a time. They keep `training` until Release, or until given other data.
  // Prepare does all but the round: it leaves a model, if only one with no trees.
  void Prepare(const Dataset& training);
  void Boost(const Dataset& training, const Own& own = {});
  std::vector<float> NextMargins(const Dataset& training);
  void Boost(const Dataset& training, View<const float> gradients, View<const float> hessians);
  void Release();
  bool Keeps(const Dataset& training) const;

  std::vector<Score> Evaluate(const std::string& name, const Dataset& data);

  // Rows x width, row by row.
  struct Predictions {
    std::vector<float> values;
    int64_t width = 0;
  };
  Predictions Predict(const Dataset& data, Output output, Rounds rounds = {});
  // For the model as it stands now. `device` replaces the parameter.
  std::shared_ptr<const Scorer> ScorerFor(Rounds rounds = {}, const std::string& device = {});

 private:
  const Model& model() const;
  Model WithAttributes(Model model) const;
  Booster& BoosterFor(const Dataset& training, bool own_derivatives);

  Host host_;
  mutable std::recursive_mutex mutex_;
  Parameters parameters_;
  Attributes attributes_;
  std::optional<Model> model_;  // out of date while there is a `run_`
  bool loaded_ = false;         // If not, a model with no rounds binds the next run to nothing.
  bool training_ = false;

  struct Run {
    Dataset data;
    bool own_derivatives;
    std::unique_ptr<Booster> booster;
  };
  std::optional<Run> run_;

  struct Serving {
    Rounds rounds;
    std::string device;
    int64_t model_rounds;
    std::shared_ptr<const Scorer> scorer;
  };
  std::optional<Serving> serving_;  // the last that was asked for
};

// XGBoost's conventions for a new model: `num_class` alone asks for multi:softmax, and the caller's
// own derivatives start from a base score of 0.5, since the objective's fit would not be theirs.
Parameters WithConventions(Parameters given, bool own_derivatives);

}  // namespace graft
