// The ranks that share a machine, and so its devices and cores.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace graft {

struct Neighbours {
  int local_rank = 0;
  int core_sharers = 1;  // the ranks, this among them, that may run on any of this one's cores
};

// This process's machine and cores.
std::string Whereabouts();
// From each rank's.
Neighbours FindNeighbours(std::span<const std::string_view> whereabouts, int rank);

}  // namespace graft
