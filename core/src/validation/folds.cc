#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "graft/detail/fail.h"
#include "graft/detail/random.h"
#include "graft/internal/agreement.h"
#include "graft/runtime.h"
#include "graft/validation.h"
#include "parameters/options.h"
#include "runtime/instance.h"
#include "team/all_rows.h"
#include "team/steps.h"

namespace graft {
namespace {

bool Counts(const RowInfo& info, int64_t row) {
  return info.weights.empty() || info.weights(row) > 0;
}

// Probabilities and several targets make no classes to deal by.
bool HasWholeLabels(const MatrixInfo& info) {
  if (info.labels.columns() != 1) return false;
  for (int64_t row = 0; row < info.rows; ++row) {
    if (Counts(info, row) && info.labels(row) != std::trunc(info.labels(row))) return false;
  }
  return true;
}

bool Classifies(const RowInfo& info, const TrainingOptions& options, Host host) {
  if (options.objective.empty()) return !info.classes.empty();
  host.log = [](LogLevel, std::string_view) {};  // training will say the same
  const Runtime runtime(options.device, host);
  return TableOf<GraftObjectiveTable>(runtime.Find(GRAFT_OBJECTIVE, options.objective)).labels !=
         GRAFT_LABELS_REAL;
}

// The cards are rows, or whole groups. They are shuffled, and then sorted by class.
class Deck {
 public:
  struct Card {
    float label;
    uint32_t draw;
    int64_t number;  // in the order of first rows
  };

  // The folds are of the rows in `own`, counted from its first.
  Deck(const MatrixInfo& info, Share own, Dealing dealing)
      : own_(own), by_groups_(dealing.by == Dealing::kGroups), card_of_row_(info.rows, kNone) {
    const bool by_class = dealing.by == Dealing::kClasses;
    if (by_groups_ && info.queries.empty()) Fail("folds by groups need query ids");
    if (by_class && info.labels.columns() != 1) Fail("folds by class need one column of labels");
    const uint64_t key = Derive(RoundKey(dealing.seed, 0), Purpose::kFolds);
    std::unordered_map<int64_t, int64_t> card_of_query;
    for (int64_t row = 0; row < info.rows; ++row) {
      if (!Counts(info, row)) continue;
      const int64_t next = std::ssize(cards_);
      card_of_row_[row] =
          by_groups_ ? card_of_query.try_emplace(info.queries(row), next).first->second : next;
      if (card_of_row_[row] != next) continue;
      cards_.push_back({by_class ? info.labels(row) : 0, Draw(key, next), next});
    }
    std::ranges::sort(cards_, {},
                      [](const Card& card) { return std::pair(card.label, card.draw); });
  }

  std::span<const Card> cards() const { return cards_; }
  const char* noun() const { return by_groups_ ? "group(s)" : "row(s)"; }

  // `held` is by the cards' numbers.
  Fold Split(const std::vector<bool>& held) const {
    Fold fold;
    for (int64_t row = own_.first; row < own_.end(); ++row) {
      if (card_of_row_[row] == kNone) continue;
      (held[card_of_row_[row]] ? fold.held_out : fold.training).push_back(row - own_.first);
    }
    return fold;
  }

 private:
  static constexpr int64_t kNone = -1;

  Share own_;
  bool by_groups_;
  std::vector<int64_t> card_of_row_;
  std::vector<Card> cards_;
};

std::vector<Fold> DealFolds(const Deck& deck, int64_t count) {
  const int64_t cards = std::ssize(deck.cards());
  if (cards < count) Fail("{} {} cannot fill {} folds (ask for fewer)", cards, deck.noun(), count);
  std::vector<Fold> folds;
  for (int64_t fold = 0; fold < count; ++fold) {
    std::vector<bool> held(cards);
    for (int64_t i = fold; i < cards; i += count) held[deck.cards()[i].number] = true;
    folds.push_back(deck.Split(held));
  }
  return folds;
}

Fold DealShare(const Deck& deck, double share) {
  const std::span<const Deck::Card> cards = deck.cards();
  std::vector<bool> held(cards.size());
  int64_t taken = 0;
  // A class's last card is never taken, so each card answers for the share up to the next one.
  for (size_t i = 0; i + 1 < cards.size(); ++i) {
    const int64_t due = std::llround(share * static_cast<double>(i + 2));
    if (taken >= due || cards[i + 1].label != cards[i].label) continue;
    held[cards[i].number] = true;
    ++taken;
  }
  if (taken == 0) {
    Fail("{} {} are too few to hold out a share of {} (give a validation set, or a larger share)",
         cards.size(), deck.noun(), share);
  }
  return deck.Split(held);
}

// Calls deal(the rows of all ranks, this rank's among them).
template <class Deal>
auto WithAllRows(const Dataset& data, const Host& host, const Deal& deal) {
  const MatrixInfo& info = data.Info();
  if (host.team.size() == 1) return deal(info, Share{0, info.rows, info.rows});
  return Jointly(host.team, [&] {
    const Runtime runtime("", host);
    const Share own = ShareOfRows(runtime.context(), info.rows);
    return deal(FieldsOfAllRows(info, runtime.context())->Info(), own);
  });
}

}  // namespace

Dealing DealingFor(const Dataset& data, const Parameters& parameters, const Host& host) {
  return WithAllRows(data, host, [&](const MatrixInfo& info, Share) -> Dealing {
    const auto options = ReadOptions<TrainingOptions>(parameters);
    if (!info.queries.empty()) return {Dealing::kGroups, options.seed};
    const bool by_class = HasWholeLabels(info) && Classifies(info, options, host);
    return {by_class ? Dealing::kClasses : Dealing::kRows, options.seed};
  });
}

std::vector<Fold> MakeFolds(const Dataset& data, int64_t count, Dealing dealing, const Host& host) {
  if (count < 2) Fail("there must be at least 2 folds, not {}", count);
  return WithAllRows(data, host, [&](const MatrixInfo& info, Share own) {
    RequireSameOnAll(host.team, {{"folds", fmt::to_string(count)}});
    return About(data.name(), [&] { return DealFolds(Deck(info, own, dealing), count); });
  });
}

Fold HoldOut(const Dataset& data, double share, Dealing dealing, const Host& host) {
  if (!(share > 0 && share < 1)) {
    Fail("the share held out must be above 0 and below 1, not {}", share);
  }
  return WithAllRows(data, host, [&](const MatrixInfo& info, Share own) {
    RequireSameOnAll(host.team, {{"hold-out", fmt::to_string(share)}});
    return About(data.name(), [&] { return DealShare(Deck(info, own, dealing), share); });
  });
}

}  // namespace graft
