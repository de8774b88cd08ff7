// Unbiased LambdaMART (Hu, Wang, Peng and Li, 2019). A row's position is its place in its query in
// the data, where a user saw it. Each round estimates how much likelier than at the first position
// a click and a skip are at each other, and the next round divides its pairs by both.
#pragma once

#include <cstdint>
#include <vector>

#include "graft/sdk/order.h"
#include "pair.h"

namespace graft::objectives {

struct ClickAndSkip {
  double click = 0;
  double skip = 0;

  GRAFT_HD void Merge(const ClickAndSkip& other) {
    click += other.click;
    skip += other.skip;
  }
};

class PositionBias {
 public:
  PositionBias(const Groups& groups, int64_t positions, double norm)
      : power_(1 / (1 + norm)),
        biases_(groups.context(),
                std::vector<ClickAndSkip>(Min<int64_t>(positions, groups.sizes().largest), {1, 1})),
        costs_(groups.context(), groups.rows()) {}

  void Mark(const Groups& groups, OrderView order, Document* documents) const {
    const GroupsView queries = groups.view();
    const ClickAndSkip* biases = biases_.data();
    const int64_t positions = biases_.size();
    ForEach(groups.context(), groups.rows(), [=] GRAFT_HD(int64_t place) {
      const int64_t position = queries.Position(order[place]);
      const ClickAndSkip bias = position < positions ? biases[position] : ClickAndSkip{};
      documents[place].click_bias = static_cast<float>(bias.click);
      documents[place].skip_bias = static_cast<float>(bias.skip);
    });
  }

  void Learn(const Groups& groups, OrderView order, const Pull* pulls) {
    const Context context = groups.context();
    const GroupsView queries = groups.view();
    ClickAndSkip* costs = costs_.data();
    ForEach(context, groups.rows(), [=] GRAFT_HD(int64_t place) {
      costs[order[place]] = {pulls[place].click_cost, pulls[place].skip_cost};
    });

    // A table with a line for each position and a cell for each query, summed along its lines.
    const int64_t width = groups.count();
    const Buffer<ClickAndSkip> storage(context, biases_.size());
    ClickAndSkip* totals = storage.data();
    Scan<SinceStart<ClickAndSkip>>(
        context, biases_.size() * width,
        [=] GRAFT_HD(int64_t cell) {
          const RowRange query = queries[cell % width];
          const int64_t row = query.begin + cell / width;
          return SinceStart<ClickAndSkip>{row < query.end ? costs[row] : ClickAndSkip{},
                                          cell % width == 0};
        },
        [=] GRAFT_HD(int64_t cell, const SinceStart<ClickAndSkip>& so_far) {
          if (cell % width == width - 1) totals[cell / width] = so_far.total;
        });

    const double power = power_;
    ClickAndSkip* biases = biases_.data();
    ForEach(context, biases_.size(), [=] GRAFT_HD(int64_t position) {
      const auto update = [=](double& bias, double own, double first) {
        constexpr double kNothing = 1e-16;
        if (first >= kNothing) bias = own >= kNothing ? Exp(power * Log(own / first)) : 0;
      };
      update(biases[position].click, totals[position].click, totals[0].click);
      update(biases[position].skip, totals[position].skip, totals[0].skip);
    });
  }

 private:
  double power_;
  Buffer<ClickAndSkip> biases_;  // by position
  Buffer<ClickAndSkip> costs_;   // by row
};

}  // namespace graft::objectives
