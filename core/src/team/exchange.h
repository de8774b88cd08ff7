// Keeps the ranks in step, and spreads a failure from one to all.
//
// Each step begins with a header from every rank, which says what that rank means to do. So a rank
// that has failed can say so, whatever the others are at; ranks that disagree find out, rather than
// wait for ever; and a rank with nothing to add can follow the steps of the rest.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "graft/team.h"
#include "team/neighbours.h"

namespace graft {

class Exchange {
 public:
  Exchange(std::shared_ptr<Collective> collective, Split split);

  // Null for a team of one.
  static Exchange* Of(const Team& team) { return team.exchange_.get(); }

  const Place& place() const { return place_; }
  Split split() const { return split_; }
  const Neighbours& neighbours() const { return neighbours_; }
  Traffic traffic() const { return traffic_; }

  void Sum(std::span<uint64_t> words);
  // The result lasts until the next step.
  std::vector<std::string_view> Gather(std::string_view own);
  const std::vector<int64_t>& starts() const { return starts_; }

  // The ranks with work do it, taking any steps, and then call Finish. The rest call StandBy, which
  // returns what `result` gave on the first of those.
  void Finish(const std::function<std::string()>& result);
  std::string_view StandBy();

  // As Team's.
  void Together(const std::function<void()>& work);
  void Abandon(std::string_view reason);

 private:
  enum class Step : int32_t { kSum, kGather, kMeet, kFinish, kStandBy, kFail };

  struct Header {
    Step step = Step::kMeet;
    int32_t depth = 0;                // how many calls of Together it is within
    int64_t count = 0;                // of words to sum, or of bytes
    std::array<char, 48> bytes = {};  // those, if they fit
  };

  struct Failure {
    std::string message;
    bool is_own = false;
    int32_t depth = 0;  // the least of any rank's: it ends that Together, and all within it
  };

  // Returns the header of the first rank that is not standing by.
  Header Announce(Step step, int64_t count, std::string_view bytes = {});
  std::vector<std::string_view> Collect(std::string_view own, Step from);
  [[noreturn]] void SpreadFailure(std::string_view own);
  [[noreturn]] void Raise(std::string message);
  void AddUp(std::span<uint64_t> words);
  void Transport(int64_t bytes, const std::function<void()>& call);

  std::shared_ptr<Collective> collective_;
  Split split_;
  Place place_;
  Neighbours neighbours_;
  Traffic traffic_;
  std::vector<Header> headers_;
  std::vector<int64_t> header_starts_;
  std::string gathered_;
  std::vector<int64_t> starts_;
  int32_t depth_ = 0;
  std::optional<Failure> failure_;  // that every rank knows of
  bool broken_ = false;             // whether the transport itself has failed
};

}  // namespace graft
