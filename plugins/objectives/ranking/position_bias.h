// Unbiased LambdaMART (Hu, Wang, Peng and Li, 2019). A row's position is its place in its query in
// the data, where a user saw it. Each round estimates how much likelier than at the first position
// a click and a skip are at each other, and the next round divides its pairs by both.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "graft/sdk/atomic.h"
#include "graft/sdk/order.h"
#include "pair.h"

namespace graft::objectives {

template <class T>
struct ClickAndSkip {
  T click = 0;
  T skip = 0;
};

class PositionBias {
 public:
  using Bias = ClickAndSkip<double>;
  using Cost = ClickAndSkip<int64_t>;  // in fixed point, since the queries add to it in no order

  PositionBias(const Groups& groups, int64_t positions, double norm)
      : power_(1 / (1 + norm)),
        biases_(groups.context(),
                std::vector<Bias>(Min<int64_t>(positions, groups.largest()), {1, 1})) {}

  void Mark(const Groups& groups, OrderView order, Document* documents) const {
    const GroupsView queries = groups.view();
    const Bias* biases = biases_.data();
    const int64_t positions = biases_.size();
    ForEach(groups.context(), groups.rows(), [=] GRAFT_HD(int64_t place) {
      const int64_t position = queries.Position(order[place]);
      const Bias bias = position < positions ? biases[position] : Bias{};
      documents[place].click_bias = static_cast<float>(bias.click);
      documents[place].skip_bias = static_cast<float>(bias.skip);
    });
  }

  void Learn(const Groups& groups, OrderView order, const Pull* pulls) {
    const Context context = groups.context();
    const GroupsView queries = groups.view();
    const auto largest = ReduceAll<Magnitude>(context, groups.rows(), [=] GRAFT_HD(int64_t place) {
      return Magnitude{ieee::Exponent<double>(pulls[place].click_cost + pulls[place].skip_cost)};
    });
    if (!largest.finite()) return;  // Nor are the gradients, which are reported.
    const int query_bits = std::bit_width(static_cast<uint64_t>(groups.total_count()));
    const auto scale = ieee::PowerOfTwo<double>(61 - query_bits - Max(largest.exponent, -900));

    const int64_t positions = biases_.size();
    const Buffer<Cost> storage(context, std::vector<Cost>(positions));
    Cost* costs = storage.data();
    ForEach(context, groups.rows(), [=] GRAFT_HD(int64_t place) {
      const int64_t position = queries.Position(order[place]);
      if (position >= positions) return;
      AddAtomically(costs[position].click, static_cast<int64_t>(pulls[place].click_cost * scale));
      AddAtomically(costs[position].skip, static_cast<int64_t>(pulls[place].skip_cost * scale));
    });
    if (context.shares_rows()) context.SumOverRanks(costs, positions, context.device());

    const double power = power_;
    const double nothing = 1e-16 * scale;
    Bias* biases = biases_.data();
    ForEach(context, positions, [=] GRAFT_HD(int64_t position) {
      const auto update = [=](double& bias, double own, double first) {
        if (first >= nothing) bias = own >= nothing ? Exp(power * Log(own / first)) : 0;
      };
      update(biases[position].click, costs[position].click, costs[0].click);
      update(biases[position].skip, costs[position].skip, costs[0].skip);
    });
  }

  // Each position's click and skip, in turn.
  std::vector<double> Save() const {
    std::vector<double> state;
    for (const Bias& bias : biases_.Download()) state.insert(state.end(), {bias.click, bias.skip});
    return state;
  }

  // Positions that the state lacks keep what they have.
  void Restore(std::span<const double> state) {
    std::vector<Bias> biases = biases_.Download();
    for (size_t at = 0; at < std::min(biases.size(), state.size() / 2); ++at) {
      biases[at] = {state[2 * at], state[2 * at + 1]};
    }
    biases_.Upload(biases);
  }

 private:
  double power_;
  Buffer<Bias> biases_;  // by position
};

}  // namespace graft::objectives
