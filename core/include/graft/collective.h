// Collective: the transport between the ranks of a job.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace graft {

struct Place {
  int32_t rank = 0;
  int32_t ranks = 1;
  std::string devices = {};  // the kinds whose memory Sum takes, separated by commas
};

// Every rank makes the same calls in the same order, one at a time. A call should throw, or end the
// process, if another rank has died. abi/collective.h has each method's contract.
class Collective {
 public:
  virtual ~Collective() = default;

  virtual Place Describe() = 0;
  virtual void Sum(std::span<uint64_t> words) = 0;
  // `starts` has an item for each rank, and the end.
  virtual void Gather(char* all, std::span<const int64_t> starts) = 0;
};

}  // namespace graft
