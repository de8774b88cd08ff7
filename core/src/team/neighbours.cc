#include "team/neighbours.h"

#include <sched.h>
#include <unistd.h>

#include <array>
#include <climits>

#include "graft/detail/wire.h"

namespace graft {
namespace {

struct Seat {
  std::array<char, HOST_NAME_MAX + 1> machine;
  cpu_set_t cores;
};

}  // namespace

std::string Whereabouts() {
  Seat seat{};
  gethostname(seat.machine.data(), seat.machine.size());
  sched_getaffinity(0, sizeof seat.cores, &seat.cores);
  return wire::Pack(seat);
}

Neighbours FindNeighbours(std::span<const std::string_view> whereabouts, int rank) {
  const auto own = wire::Unpack<Seat>(whereabouts[rank]);
  Neighbours neighbours;
  for (int other = 0; other < std::ssize(whereabouts); ++other) {
    auto seat = wire::Unpack<Seat>(whereabouts[other]);
    if (other == rank || seat.machine != own.machine) continue;
    if (other < rank) ++neighbours.local_rank;
    CPU_AND(&seat.cores, &seat.cores, &own.cores);
    if (CPU_COUNT(&seat.cores) > 0) ++neighbours.core_sharers;
  }
  return neighbours;
}

}  // namespace graft
