// The ranks of a job, which train one model together.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "graft/abi/context.h"
#include "graft/collective.h"
#include "graft/parameters.h"
#include "graft/registry.h"

namespace graft {

enum class Split : int32_t { kRows = GRAFT_BY_ROWS, kColumns = GRAFT_BY_COLUMNS };

// What a rank has handed to its Collective.
struct Traffic {
  int64_t calls = 0;
  int64_t bytes = 0;
};

// A shared handle, for one thread at a time. Under a Host that has one, each Dataset is this rank's
// share, and every rank must make the same calls in the same order. By rows, predicting is the
// exception: it involves no other rank. A call that fails on one rank throws on all.
class GRAFT_API Team {
 public:
  // Of this process alone.
  Team() = default;
  // Over the host's own transport.
  Team(std::shared_ptr<Collective> collective, Split split);
  // Over a plugin's, such as "mpi", with its parameters.
  Team(std::string_view collective, Split split, const Parameters& parameters = {},
       std::shared_ptr<Registry> registry = Registry::Default());

  bool operator==(const Team&) const = default;

  int rank() const;
  int size() const;
  // Whether there are several ranks, which divide the data so.
  bool Divides(Split split) const;
  Traffic traffic() const;

  // Each rank's bytes, by rank.
  std::vector<std::string> Gather(std::string_view own) const;

  // Runs the host's own `work`, and waits for the other ranks. If it throws on any rank it throws
  // on all, where they would else wait for ever. It nests, and the team can be used afterwards.
  void Together(const std::function<void()>& work) const;
  // What Together does at an exception, for a host that cannot put its work in a function.
  void Abandon(std::string_view reason) const;

 private:
  friend class Exchange;
  std::shared_ptr<class Exchange> exchange_;  // null for one rank
};

}  // namespace graft
