// Pairs each of a query's top places with every other place.
//
// Each place adds up its own side of its pairs, in the order of its partners. That works a pair out
// twice, but needs no atomics, and neighbouring places can go in step. With a top of 2:
//
//   partner   0 1 2 3 4
//   place 0   . x x x x     the top places meet the whole query, in stretches
//   place 1   x . x x x
//   place 2   x x           the others meet the top
//   place 3   x x
//   place 4   x x
#pragma once

#include <cstdint>
#include <vector>

#include "pair.h"

namespace graft::objectives {

// Up to kWidth places with the same partners.
struct Strip {
  static constexpr int kWidth = 16;
  static constexpr int kLanes = Min(kWidth, kBatchItems);  // how many places one thread takes
  static constexpr int kThreads = kWidth / kLanes;

  RowRange places;
  RowRange partners;
  int64_t first_pull;  // where its results go
};

// A top place's pulls from the stretches after the first.
struct Leftovers {
  uint32_t place;
  uint32_t count;
  int64_t first_pull;
  int64_t stride;
};

// Each field has an array of its own, so that the loop over lanes vectorises.
template <class Rule>
GRAFT_HD inline void PullLanes(const Rule& rule, RowRange places, RowRange partners,
                               bool by_distance, Pull* out) {
  constexpr int kLanes = Strip::kLanes;
  float own[6][kLanes];
  float sums[5][kLanes] = {};
  for (uint32_t i = 0; i < kLanes; ++i) {
    const Document& document = rule.documents[places.begin + Min(i, places.size() - 1)];
    own[0][i] = document.score;
    own[1][i] = document.relevance;
    own[2][i] = document.discount;
    own[3][i] = document.potential;
    own[4][i] = document.click_bias;
    own[5][i] = document.skip_bias;
  }
  for (uint32_t partner = partners.begin; partner < partners.end; ++partner) {
    const Document other = rule.documents[partner];
    for (int i = 0; i < kLanes; ++i) {
      const Pull pull = Rule::Between(
          {own[0][i], own[1][i], own[2][i], own[3][i], own[4][i], own[5][i]}, other, by_distance);
      sums[0][i] += pull.gradient;
      sums[1][i] += pull.hessian;
      sums[2][i] += pull.size;
      sums[3][i] += pull.click_cost;
      sums[4][i] += pull.skip_cost;
    }
  }
  for (uint32_t i = 0; i < kLanes && i < places.size(); ++i) {
    out[i] = {sums[0][i], sums[1][i], sums[2][i], sums[3][i], sums[4][i]};
  }
}

class TopPairs {
 public:
  TopPairs(const Groups& groups, int64_t top)
      : strips_(groups.context()), leftovers_(groups.context()), pulls_(groups.context()) {
    std::vector<Strip> strips;
    std::vector<Leftovers> leftovers;
    const auto add = [&](RowRange places, RowRange partners, int64_t first_pull) {
      for (int64_t i = 0; i < places.size(); i += Strip::kWidth) {
        strips.push_back({places.Part(i, Strip::kWidth), partners, first_pull + i});
      }
    };
    int64_t pulls = groups.rows();
    const std::vector<int64_t> starts = groups.Starts();
    for (int64_t group = 0; group < groups.count(); ++group) {
      const RowRange query = GroupsView{starts.data(), nullptr}[group];
      const RowRange head = query.Part(0, top);
      add(head, query.Part(0, kStretch), head.begin);
      add({head.end, query.end}, head, head.end);
      const auto more = static_cast<uint32_t>((query.size() - 1) / kStretch);
      for (uint32_t i = 0; more > 0 && i < head.size(); ++i) {
        leftovers.push_back({head.begin + i, more, pulls + i, head.size()});
      }
      for (int64_t stretch = 1; stretch <= more; ++stretch, pulls += head.size()) {
        add(head, query.Part(stretch * kStretch, kStretch), pulls);
      }
    }
    strips_.Upload(strips);
    leftovers_.Upload(leftovers);
    pulls_.Resize(pulls);
  }

  // Gives the pull on each place.
  template <class Rule>
  const Pull* Meet(const Groups& groups, const Rule& rule) {
    const GroupsView queries = groups.view();
    const Strip* strips = strips_.data();
    Pull* pulls = pulls_.data();
    const auto meet = [=] GRAFT_HD(int64_t thread) {
      const Strip strip = strips[thread / Strip::kThreads];
      const int64_t first = thread % Strip::kThreads * Strip::kLanes;
      if (first >= strip.places.size()) return;
      PullLanes(rule, strip.places.Part(first, Strip::kLanes), strip.partners,
                rule.ByDistance(queries.Around(strip.places.begin)),
                pulls + strip.first_pull + first);
    };
    ForEach(groups.context(), strips_.size() * Strip::kThreads, meet, kStretch);

    const Leftovers* leftovers = leftovers_.data();
    const auto gather = [=] GRAFT_HD(int64_t index) {
      const Leftovers own = leftovers[index];
      Pull pull = pulls[own.place];
      for (int64_t i = 0; i < own.count; ++i) pull.Merge(pulls[own.first_pull + i * own.stride]);
      pulls[own.place] = pull;
    };
    ForEach(groups.context(), leftovers_.size(), gather, kStretch);
    return pulls;
  }

 private:
  static constexpr int64_t kStretch = 512;  // partners

  Buffer<Strip> strips_;
  Buffer<Leftovers> leftovers_;
  Buffer<Pull> pulls_;  // of each place, and then the leftovers
};

}  // namespace graft::objectives
