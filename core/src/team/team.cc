#include "graft/team.h"

#include <utility>

#include "graft/detail/fail.h"
#include "graft/runtime.h"
#include "team/exchange.h"

namespace graft {

Team::Team(std::shared_ptr<Collective> collective, Split split) {
  const Place place = collective->Describe();
  if (place.rank < 0 || place.rank >= place.ranks) {
    Fail("the collective says that this is rank {} of {}", place.rank, place.ranks);
  }
  if (place.ranks > 1) exchange_ = std::make_shared<Exchange>(std::move(collective), split);
}

Team::Team(std::string_view collective, Split split, const Parameters& parameters,
           std::shared_ptr<Registry> registry)
    : Team(Runtime("", {.registry = std::move(registry)}).MakeCollective(collective, parameters),
           split) {}

int Team::rank() const { return exchange_ ? exchange_->place().rank : 0; }

int Team::size() const { return exchange_ ? exchange_->place().ranks : 1; }

bool Team::Divides(Split split) const { return exchange_ && exchange_->split() == split; }

Traffic Team::traffic() const { return exchange_ ? exchange_->traffic() : Traffic(); }

std::vector<std::string> Team::Gather(std::string_view own) const {
  if (!exchange_) return {std::string(own)};
  const std::vector<std::string_view> parts = exchange_->Gather(own);
  return {parts.begin(), parts.end()};
}

void Team::Together(const std::function<void()>& work) const {
  exchange_ ? exchange_->Together(work) : work();
}

void Team::Abandon(std::string_view reason) const {
  if (exchange_) exchange_->Abandon(reason);
}

}  // namespace graft
