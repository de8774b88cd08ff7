// Pairs each row with some random rows of its query whose labels differ from its own.
#pragma once

#include <bit>
#include <cstdint>

#include "graft/detail/random.h"
#include "graft/sdk/atomic.h"
#include "graft/sdk/order.h"
#include "pair.h"

namespace graft::objectives {

// The pull on a row from those that drew it. They come in no order, so it is in fixed point.
struct FixedPull {
  int64_t gradient;
  int64_t hessian;
  int64_t click_cost;
  int64_t skip_cost;
};

class SampledPairs {
 public:
  SampledPairs(const Groups& groups, const float* labels, int64_t draws)
      : draws_(draws),
        by_label_(groups.context()),
        equals_(FindTies(groups, by_label_.Rank(groups, labels))),
        places_(groups.context(), groups.rows()),
        drawn_(groups.context(), groups.rows()),
        pulls_(groups.context(), groups.rows()) {}

  // Gives the pull on each place, but not its size.
  template <class Rule>
  const Pull* Meet(const Groups& groups, OrderView order, const Rule& rule, uint64_t key) {
    // No pair pulls harder than this. With biases one could, and is held to it.
    constexpr int kPairBits = Rule::kHasCosts ? 17 : 7;
    constexpr float kLimit = 1 << kPairBits;
    const int64_t draws = draws_;
    const int pair_count_bits = std::bit_width(static_cast<uint64_t>(draws) * groups.largest());
    const float scale = ieee::PowerOfTwo<float>(62 - kPairBits - pair_count_bits);

    const Context context = groups.context();
    const GroupsView queries = groups.view();
    const int64_t first_row = groups.first_row();
    const OrderView by_label = by_label_.view();
    const RowRange* equals = equals_.data();
    uint32_t* places = places_.data();
    FixedPull* drawn = drawn_.data();
    Pull* pulls = pulls_.data();
    ForEach(context, groups.rows(), [=] GRAFT_HD(int64_t place) {
      places[order[place]] = static_cast<uint32_t>(place);
      drawn[place] = {};
    });

    const auto meet = [=] GRAFT_HD(int64_t index) {  // in the order of labels
      const auto add = [=](int64_t& total, float term) {
        if (term != 0)
          AddAtomically(total, static_cast<int64_t>(Min(Max(term, -kLimit), kLimit) * scale));
      };
      const RowRange query = queries.Around(index);
      const RowRange same = equals[index];
      const uint64_t choices = query.size() - same.size();
      const bool by_distance = rule.ByDistance(query);
      const uint32_t own = places[by_label[index]];
      Pull pull;
      for (int64_t draw = 0; draw < draws && choices > 0; ++draw) {
        uint64_t choice =
            query.begin +
            (Draw(Derive(key, draw), static_cast<uint32_t>(first_row + index)) * choices >> 32);
        if (choice >= same.begin) choice += same.size();
        const uint32_t other = places[by_label[static_cast<int64_t>(choice)]];
        const Document& a = rule.documents[own];
        const Document& b = rule.documents[other];
        const Pull forth = Rule::Between(a, b, by_distance);
        const Pull back = Rule::kHasCosts ? Rule::Between(b, a, by_distance)
                                          : Pull{-forth.gradient, forth.hessian};
        pull.Merge(forth);
        add(drawn[other].gradient, back.gradient);
        add(drawn[other].hessian, back.hessian);
        add(drawn[other].click_cost, back.click_cost);
        add(drawn[other].skip_cost, back.skip_cost);
      }
      pulls[own] = pull;
    };
    ForEach(context, groups.rows(), meet, 16 * draws);

    ForEach(context, groups.rows(), [=] GRAFT_HD(int64_t place) {
      const auto real = [=](int64_t total) { return static_cast<float>(total) / scale; };
      const FixedPull sum = drawn[place];
      pulls[place].Merge(
          {real(sum.gradient), real(sum.hessian), 0, real(sum.click_cost), real(sum.skip_cost)});
    });
    return pulls;
  }

 private:
  int64_t draws_;  // by each row
  Order by_label_;
  Buffer<RowRange> equals_;  // in that order: the rows with the same label
  Buffer<uint32_t> places_;  // by row
  Buffer<FixedPull> drawn_;  // by place, as are the pulls
  Buffer<Pull> pulls_;
};

}  // namespace graft::objectives
