#include <algorithm>
#include <cmath>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

#include "boosting/early_stopping.h"
#include "fail.h"
#include "graft/runtime.h"
#include "graft/validation.h"
#include "parameters/options.h"
#include "runtime/instance.h"

namespace graft {
namespace {

// One round's scores, by fold.
using FoldScores = std::vector<std::vector<Score>>;

// Every fold has the same things to say.
Host WithoutRepeats(Host host) {
  if (!host.log) return host;
  struct Said {
    std::mutex mutex;
    std::set<std::string> messages;
  };
  host.log = [log = host.log, said = std::make_shared<Said>()](LogLevel level,
                                                               std::string_view message) {
    const std::scoped_lock lock(said->mutex);
    if (said->messages.emplace(message).second) log(level, message);
  };
  return host;
}

std::vector<MeanScore> Means(const FoldScores& folds) {
  if (folds[0].empty()) Fail("cross-validation needs a metric (give eval_metric)");
  std::vector<MeanScore> means;
  for (size_t i = 0; i < folds[0].size(); ++i) {
    const auto mean_of = [&](const auto& term) {
      double sum = 0;
      double count = 0;
      for (const std::vector<Score>& scores : folds) {
        if (std::isnan(scores[i].value)) continue;
        sum += term(scores[i].value);
        ++count;
      }
      return count > 0 ? sum / count : std::nan("");
    };
    const double mean = mean_of([](double value) { return value; });
    const double variance = mean_of([&](double value) { return (value - mean) * (value - mean); });
    means.push_back({{folds[0][i].data, folds[0][i].metric, mean}, std::sqrt(variance)});
  }
  return means;
}

bool HigherIsBetter(const std::string& metric, const Parameters& parameters, const Host& host) {
  const auto options = ReadOptions<TrainingOptions>(parameters);
  const Runtime runtime(options.device, options.Apply(host));
  return TableOf<GraftMetricTable>(runtime.Find(GRAFT_METRIC, metric)).higher_is_better != 0;
}

// Takes every fold on to `rounds`, and returns the new rounds that all of them finished.
std::vector<FoldScores> Advance(std::deque<Booster>& boosters, int64_t rounds,
                                const Schedule& schedule) {
  std::vector<FoldScores> news;
  for (Booster& booster : boosters) {
    size_t done = 0;
    booster.Train({.rounds = rounds,
                   .score_training = schedule.score_training,
                   .on_round =
                       [&](int64_t /*rounds*/, std::span<const Score> scores) {
                         if (done == news.size()) news.emplace_back();
                         news[done++].emplace_back(scores.begin(), scores.end());
                       },
                   .stop = schedule.stop});
    news.resize(done);
  }
  return news;
}

}  // namespace

std::vector<std::vector<MeanScore>> CrossValidate(const Dataset& data, std::span<const Fold> folds,
                                                  const Parameters& parameters,
                                                  const Schedule& schedule, const Host& host) {
  if (folds.empty()) Fail("cross-validation needs folds");
  if (schedule.rounds < 0) Fail("the number of rounds cannot be {}", schedule.rounds);
  const Host shared = WithoutRepeats(host);
  Paging paging = data.paging();  // The folds are all alive at once, so they divide the limit.
  paging.memory_limit = CeilDiv(paging.memory_limit, std::ssize(folds));
  const Dataset whole = data.Paged(paging);
  static_cast<void>(
      Booster(whole, parameters, shared));  // So that a bad label is named by its row in the whole.
  std::deque<Booster> boosters;
  for (const Fold& fold : folds) {
    boosters.emplace_back(whole.Part(fold.training), parameters, shared)
        .AddValidation("valid", whole.Part(fold.held_out));
  }

  std::vector<std::vector<MeanScore>> history;
  std::optional<EarlyStopping> stopping;
  int64_t done = 0;
  while (done < schedule.rounds && !schedule.stop.stop_requested() &&
         !(stopping && stopping->ShouldStop(done, schedule.early_stop))) {
    // Each call to Train copies a model, so strides grow: but never past where it might stop.
    int64_t stride = std::min(1 + done / 16, schedule.rounds - done);
    if (stopping) {
      const int64_t waited = stopping->best_rounds() > 0 ? done - stopping->best_rounds() : 0;
      stride = std::min(stride, schedule.early_stop - waited);
    }
    for (const FoldScores& round : Advance(boosters, done + stride, schedule)) {
      const std::vector<MeanScore>& means = history.emplace_back(Means(round));
      if (++done == 1 && schedule.early_stop > 0) {
        stopping.emplace(HigherIsBetter(means.back().metric, parameters, shared));
      }
      if (stopping) stopping->Observe(done, means.back().value);
      if (schedule.on_round)
        schedule.on_round(done, std::vector<Score>(means.begin(), means.end()));
    }
  }
  if (stopping && stopping->best_rounds() > 0) history.resize(stopping->best_rounds());
  return history;
}

}  // namespace graft
