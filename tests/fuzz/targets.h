// What the fuzzers and the seeded tests both feed with bytes. Each target either works or throws
// graft::Error: anything else is a fault.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace graft::test {

struct FuzzTarget {
  const char* name;
  void (*run)(std::string_view bytes);
  std::vector<std::string> (*seeds)();  // sound inputs, to start from
};

std::span<const FuzzTarget> FuzzTargets();

}  // namespace graft::test
