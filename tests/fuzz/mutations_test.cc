// Seeded damage to sound inputs: the fuzzers' targets, in a few seconds.
#include <gtest/gtest.h>

#include <array>
#include <random>

#include "fuzz/targets.h"
#include "graft/base.h"

namespace graft::test {
namespace {

class Damaged : public testing::TestWithParam<size_t> {
 protected:
  static const FuzzTarget& target() { return FuzzTargets()[GetParam()]; }

  static bool IsRefused(const std::string& bytes) {
    try {
      target().run(bytes);
      return false;
    } catch (const Error&) {
      return true;
    }
  }
};
INSTANTIATE_TEST_SUITE_P(, Damaged, testing::Range<size_t>(0, FuzzTargets().size()),
                         [](const auto& test) { return FuzzTargets()[test.param].name; });

std::string Mutated(std::string bytes, std::mt19937& engine) {
  constexpr std::array kWords{"-1", "0", "2147483647", "4000000000",      "1e39", "NaN", "\"",
                              "\n", "[", ",",          "\xff\xff\xff\x7f"};
  for (uint32_t edits = 1 + engine() % 3; edits > 0 && !bytes.empty(); --edits) {
    const size_t at = engine() % bytes.size();
    const std::string word = kWords[engine() % kWords.size()];
    switch (engine() % 4) {
      case 0:
        bytes[at] = static_cast<char>(bytes[at] ^ 1 << engine() % 8);
        break;
      case 1:
        bytes.erase(at, 1 + engine() % 8);
        break;
      case 2:
        bytes.insert(at, word);
        break;
      default:
        bytes.replace(at, word.size(), word);
    }
  }
  return bytes;
}

TEST_P(Damaged, InputWorksOrIsRefused) {
  constexpr int kTries = 400;
  std::mt19937 engine(0);
  for (const std::string& seed : target().seeds()) {
    ASSERT_NO_THROW(target().run(seed));
    int refused = 0;
    for (int trial = 0; trial < kTries; ++trial)
      refused += IsRefused(Mutated(seed, engine)) ? 1 : 0;
    EXPECT_GT(refused, 0);
    EXPECT_LT(refused, kTries);
  }
}

}  // namespace
}  // namespace graft::test
