#include "cpu/predict_byte_forest.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <span>

#include "graft/context.h"

namespace graft::cpu {
namespace {

using tree::FlatForest;
using tree::FlatSplit;
using tree::Node;

static_assert(Plane::kMaxThresholds - 1 + Plane::kRankOffset < INT8_MAX,
              "a step's limit, one above the rank, must fit in a byte");

// With more comparisons and tables than this, walking a tree is quicker.
constexpr size_t kMaxCost = 2 * StepTree::kMaxLeaves;

bool IsSmall(std::span<const Node> nodes) { return std::ssize(nodes) < 2 * StepTree::kMaxLeaves; }

using Tables = std::map<uint32_t, SetStep::Table>;  // by window

// A split in the terms of the planes. It has tables if it is by category.
struct Test {
  Test() = default;
  explicit Test(const FlatSplit& split)
      : slot(split.slot),
        jump(split.jump),
        missing_left(split.missing_left),
        threshold(std::isnan(split.threshold) ? std::numeric_limits<float>::infinity()
                                              : split.threshold) {
    for (const uint32_t code : split.codes) AddKey(code + 1);
    if (!split.codes.empty() && !missing_left) AddKey(0);
  }

  void AddKey(uint32_t key) {
    const uint32_t window = key / Plane::kWindowKeys;
    tables[window][Plane::TableByte(key)] |= Plane::TableBit(key, window);
  }

  uint32_t slot = 0;
  uint32_t jump = 0;
  bool missing_left = false;
  float threshold = 0;
  Tables tables;
};

// A test for each node, blank at a leaf. None if the tree cannot use the planes.
std::vector<Test> TestsOf(const FlatForest& forest, std::span<const Node> nodes) {
  std::vector<Test> tests(nodes.size());
  size_t cost = 0;
  bool by_category = false;
  for (size_t place = 0; place < nodes.size(); ++place) {
    if (nodes[place].is_leaf()) continue;
    tests[place] = Test(forest.Unpack(nodes[place]));
    cost += std::max<size_t>(1, tests[place].tables.size());
    by_category |= !tests[place].tables.empty();
    if (by_category && (cost > kMaxCost || !IsSmall(nodes))) return {};
  }
  return tests;
}

// Rising values, all different, and the first of the planes that are made for them.
template <class T>
struct Listed {
  void Sort() {
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
  }
  uint32_t IndexOf(T value) const {
    return std::ranges::lower_bound(values, value) - values.begin();
  }

  std::vector<T> values;
  uint32_t first_plane = 0;
};

// What the trees ask of one column.
struct Questions {
  std::array<Listed<float>, 2> thresholds;  // by missing_left
  Listed<uint32_t> windows;
};

void AddRankPlane(std::span<const float> rising, bool missing_left, ByteForest& forest) {
  const int levels = std::bit_width(rising.size());
  forest.planes.push_back({Plane::kRank, missing_left, static_cast<uint8_t>(levels),
                           static_cast<uint32_t>(forest.thresholds.size())});
  forest.thresholds.push_back(kMissing);  // the root's place is 1
  for (size_t gap = size_t{1} << levels; gap > 1; gap /= 2) {
    for (size_t index = gap / 2 - 1; index < size_t{1} << levels; index += gap) {
      forest.thresholds.push_back(index < rising.size() ? rising[index] : kMissing);
    }
  }
}

void AddPlanes(Questions& questions, ByteForest& forest) {
  for (const bool missing_left : {false, true}) {
    Listed<float>& thresholds = questions.thresholds[missing_left];
    thresholds.Sort();
    thresholds.first_plane = forest.planes.size();
    for (std::span<const float> rest = thresholds.values; !rest.empty();) {
      const size_t count = std::min<size_t>(rest.size(), Plane::kMaxThresholds);
      AddRankPlane(rest.first(count), missing_left, forest);
      rest = rest.subspan(count);
    }
  }
  questions.windows.Sort();
  questions.windows.first_plane = forest.planes.size();
  for (const uint32_t window : questions.windows.values) {
    forest.planes.push_back({Plane::kTableByte, false, 0, window});
    forest.planes.push_back({Plane::kTableBit, false, 0, window});
  }
}

RankNode RankNodeOf(const Test& test, const Questions& questions) {
  const Listed<float>& thresholds = questions.thresholds[test.missing_left];
  const uint32_t index = thresholds.IndexOf(test.threshold);
  return {test.jump, static_cast<uint16_t>(thresholds.first_plane + index / Plane::kMaxThresholds),
          static_cast<int8_t>(index % Plane::kMaxThresholds + Plane::kRankOffset)};
}

PlaneNode PlaneNodeOf(const Test& test, const Questions& questions) {
  if (test.tables.empty()) return {RankNodeOf(test, questions)};
  PlaneNode node{{.jump = test.jump}};
  for (const auto& [window, table] : test.tables) {
    const uint32_t plane = questions.windows.first_plane + 2 * questions.windows.IndexOf(window);
    node.set_steps.push_back({table, plane, {}});
  }
  return node;
}

ByteTree LayOutLarge(std::span<const Test> tests, std::span<const Questions> questions) {
  ByteTree tree;
  for (const Test& test : tests) {
    tree.nodes.push_back(test.jump == 0 ? RankNode{} : RankNodeOf(test, questions[test.slot]));
  }
  return tree;
}

ByteTree LayOutSmall(std::span<const Node> nodes, std::span<const Test> tests,
                     std::span<const Questions> questions) {
  if (tests.empty()) return {};
  std::vector<PlaneNode> on_planes(nodes.size());
  for (size_t place = 0; place < nodes.size(); ++place) {
    if (nodes[place].is_leaf()) {
      on_planes[place].leaf = nodes[place].number();
    } else {
      on_planes[place] = PlaneNodeOf(tests[place], questions[tests[place].slot]);
    }
  }
  ByteTree tree{.steps = MakeSteps(on_planes)};
  tree.steps.leaves.resize(CeilDiv(tree.steps.leaf_count, ByteForest::kMaxLanes) *
                           ByteForest::kMaxLanes);
  return tree;
}

}  // namespace

ByteForest::ByteForest(const FlatForest& forest) : first_planes{0} {
  std::vector<Questions> questions(forest.slots());
  for (int32_t tree = 0; tree < forest.trees(); ++tree) {
    for (const Test& test : TestsOf(forest, forest.Nodes(tree))) {
      if (test.jump == 0) continue;
      Questions& asked = questions[test.slot];
      if (test.tables.empty()) asked.thresholds[test.missing_left].values.push_back(test.threshold);
      for (const auto& [window, table] : test.tables) asked.windows.values.push_back(window);
    }
  }
  for (Questions& asked : questions) {
    AddPlanes(asked, *this);
    first_planes.push_back(planes.size());
  }
  if (planes.size() > kMaxPlanes) return;
  thresholds.resize(thresholds.size() + kMaxLanes);
  for (int32_t tree = 0; tree < forest.trees(); ++tree) {
    const std::span<const Node> nodes = forest.Nodes(tree);
    const std::vector<Test> tests = TestsOf(forest, nodes);
    trees.push_back(IsSmall(nodes) ? LayOutSmall(nodes, tests, questions)
                                   : LayOutLarge(tests, questions));
  }
}

}  // namespace graft::cpu
