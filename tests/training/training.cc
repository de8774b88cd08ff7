#include "training/training.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <sstream>

namespace graft::test {

Parameters Parse(const std::string& settings) {
  std::map<std::string, std::string> values;
  std::istringstream words(settings);
  for (std::string word; words >> word;) {
    const size_t equals = word.find('=');
    values[word.substr(0, equals)] = word.substr(equals + 1);
  }
  return {values.begin(), values.end()};
}

testing::Matcher<std::vector<float>> AreNear(const std::vector<float>& expected) {
  std::vector<testing::Matcher<float>> each;
  each.reserve(expected.size());
  for (const float value : expected) {
    each.emplace_back(testing::FloatNear(value, 1e-5F * std::max(1.0F, std::abs(value))));
  }
  return testing::ElementsAreArray(each);
}

testing::AssertionResult SameBits(const std::vector<float>& a, const std::vector<float>& b) {
  if (a.size() != b.size()) {
    return testing::AssertionFailure() << a.size() << " values against " << b.size();
  }
  for (size_t at = 0; at < a.size(); ++at) {
    if (std::bit_cast<uint32_t>(a[at]) != std::bit_cast<uint32_t>(b[at])) {
      return testing::AssertionFailure() << "value " << at << ": " << a[at] << " against " << b[at];
    }
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult SameFile(const Model& a, const Model& b) {
  if (ToJson(a) == ToJson(b)) return testing::AssertionSuccess();
  const auto [one, other] = std::ranges::mismatch(a.trees, b.trees);
  if (one == a.trees.end() || other == b.trees.end()) {
    return testing::AssertionFailure() << "no pair of trees differs, but the files do";
  }
  const auto describe = [](const Tree& tree, int32_t node) {
    const std::vector categories(tree.Categories(node).begin(), tree.Categories(node).end());
    return (testing::Message() << "feature " << tree.feature[node] << ", threshold "
                               << tree.threshold[node] << ", categories "
                               << testing::PrintToString(categories) << ", missing_left "
                               << int{tree.missing_left[node]} << ", left " << tree.left[node]
                               << ", value " << tree.values[int64_t{node} * tree.leaf_size]
                               << ", gain " << tree.gain[node] << ", cover " << tree.cover[node])
        .GetString();
  };
  int32_t node = 0;
  while (node + 1 < std::min(one->nodes(), other->nodes()) &&
         describe(*one, node) == describe(*other, node)) {
    ++node;
  }
  return testing::AssertionFailure()
         << "tree " << one - a.trees.begin() << ", node " << node << ":\n  " << describe(*one, node)
         << "\n  " << describe(*other, node);
}

Parameters TrainingTest::On(const std::string& settings) {
  return Parse("device=" + device() + " " + settings);
}

Model TrainingTest::Train(const Dataset& data, const std::string& settings, int64_t rounds) const {
  return Booster(data, On(settings), host_).Train({.rounds = rounds});
}

Model TrainingTest::Train(const Table& table, const std::string& settings, int64_t rounds) const {
  return Train(ToDataset(table), settings, rounds);
}

std::vector<float> TrainingTest::Predict(const Model& model, const Table& table,
                                         Output output) const {
  return Scorer(model, On(""), host_).Predict(ToDataset(table), output);
}

Model TrainingTest::AsModel(const oracle::Result& plain, const Table& table,
                            const std::string& settings) const {
  Model model = Train(table, settings + " device=cpu", 0);
  model.base_scores = plain.base_scores;
  model.trees = plain.trees;
  model.round_offsets = plain.round_offsets;
  return model;
}

std::vector<float> TrainingTest::Fit(const Table& table, const std::string& settings) const {
  return Predict(Train(table, kFit + settings), table);
}

}  // namespace graft::test
