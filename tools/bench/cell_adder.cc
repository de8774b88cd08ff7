// The most cells that a core can add to a histogram: everything is in its first-level cache.
#include <array>
#include <cstdint>
#include <numeric>
#include <random>

// Returns how many it added.
extern "C" int64_t graft_bench_add_cells(int64_t passes) {
  constexpr size_t kColumns = 8;
  std::array<std::array<uint8_t, kColumns>, 1024> rows{};
  std::minstd_rand random(passes);
  for (auto& row : rows) {
    for (uint8_t& cell : row) cell = static_cast<uint8_t>(random());
  }
  std::array<std::array<int64_t, 256 + 8>, kColumns> counts{};
  for (int64_t pass = 0; pass < passes; ++pass) {
    for (const auto& row : rows) {
#pragma GCC unroll 8
      for (size_t column = 0; column < kColumns; ++column) ++counts[column][row[column]];
    }
  }
  int64_t added = 0;
  for (const auto& column : counts) added = std::accumulate(column.begin(), column.end(), added);
  return added;
}
