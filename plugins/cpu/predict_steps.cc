#include "cpu/predict_steps.h"

#include <algorithm>
#include <utility>

namespace graft::cpu {
namespace {

constexpr uint32_t Repeated(uint8_t byte) { return byte * 0x01010101U; }

enum Kind : uint8_t { kSingle, kDouble, kSet, kLeaf };

// The step that each node would start. Going from the leaves up makes the most double steps.
std::vector<Kind> KindsOf(std::span<const PlaneNode> nodes) {
  std::vector<Kind> kinds(nodes.size(), kLeaf);
  for (size_t place = nodes.size(); place-- > 0;) {
    const size_t left = place + nodes[place].jump;
    if (!nodes[place].set_steps.empty()) {
      kinds[place] = kSet;
    } else if (left != place) {
      kinds[place] = kinds[left] == kSingle && kinds[left + 1] == kSingle ? kDouble : kSingle;
    }
  }
  return kinds;
}

class StepMaker {
 public:
  explicit StepMaker(std::span<const PlaneNode> nodes) : nodes_(nodes), kinds_(KindsOf(nodes)) {}

  // A run takes every step of one kind that is ready, and then those of the next.
  StepTree Make() && {
    tree_.leaves.resize(nodes_.size() / 2 + 1);
    Reach(0, tree_.leaf_count++);
    while (!std::ranges::all_of(ready_, std::ranges::empty)) {
      StepTree::Run& run = tree_.runs.emplace_back();
      while (!ready_[kSingle].empty()) run.single_steps.push_back(RankStepAt<1>(Pop(kSingle)));
      while (!ready_[kDouble].empty()) run.double_steps.push_back(RankStepAt<2>(Pop(kDouble)));
      while (!ready_[kSet].empty()) AddSetSteps(Pop(kSet), run.set_steps);
    }
    return std::move(tree_);
  }

 private:
  struct Start {
    uint32_t place;
    uint8_t number;
  };

  void Reach(uint32_t place, uint8_t number) {
    if (kinds_[place] == kLeaf) {
      tree_.leaves[number] = nodes_[place].leaf;
    } else {
      ready_[kinds_[place]].push_back({place, number});
    }
  }

  Start Pop(Kind kind) {
    const Start start = ready_[kind].back();
    ready_[kind].pop_back();
    return start;
  }

  // Reaches the nodes below a step, and gives their numbers.
  void ReachBelow(Start start, std::span<const uint32_t> places, std::span<uint32_t> numbers) {
    for (size_t k = 0; k < places.size(); ++k) {
      const uint8_t number = k == 0 ? start.number : tree_.leaf_count++;
      Reach(places[k], number);
      numbers[k] = Repeated(number);
    }
  }

  template <int kLevels>
  RankStep<kLevels> RankStepAt(Start start) {
    constexpr int kSplits = RankStep<kLevels>::kSplits;
    RankStep<kLevels> step{};
    std::array<uint32_t, 2 * kSplits + 1> places{start.place};
    for (int k = 0; k < kSplits; ++k) {
      const PlaneNode& node = nodes_[places[k]];
      step.splits[k] = {node.plane, Repeated(node.rank + 1)};
      places[2 * k + 1] = places[k] + node.jump;
      places[2 * k + 2] = places[k] + node.jump + 1;
    }
    ReachBelow(start, std::span(places).subspan(kSplits), step.numbers);
    return step;
  }

  void AddSetSteps(Start start, std::vector<SetStep>& steps) {
    const PlaneNode& node = nodes_[start.place];
    const uint32_t left = start.place + node.jump;
    std::array<uint32_t, 2> numbers{};
    ReachBelow(start, std::array{left, left + 1}, numbers);
    for (const SetStep& step : node.set_steps) steps.push_back({step.table, step.plane, numbers});
  }

  std::span<const PlaneNode> nodes_;
  std::vector<Kind> kinds_;
  std::array<std::vector<Start>, kLeaf> ready_;  // by kind
  StepTree tree_;
};

}  // namespace

StepTree MakeSteps(std::span<const PlaneNode> nodes) { return StepMaker(nodes).Make(); }

}  // namespace graft::cpu
