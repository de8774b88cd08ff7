// Random sets of rows.
#pragma once

#include <cstdint>

#include "graft/detail/random.h"
#include "graft/sdk/portable.h"

namespace graft::tree {

// The rows whose draws are at most a limit. By default, all.
struct Subset {
  static constexpr uint32_t kAll = ~0U;

  uint64_t key = 0;
  uint32_t limit = kAll;
  const uint32_t* limits =
      nullptr;  // if not null: a further one for each item, in the device's memory

  // Each item is in it with this chance.
  GRAFT_HD static constexpr Subset WithChance(uint64_t key, double chance) {
    return {key, static_cast<uint32_t>(chance * kAll)};
  }

  GRAFT_HD constexpr bool whole() const { return limit == kAll && limits == nullptr; }
  GRAFT_HD constexpr bool Has(uint32_t item) const {
    const uint32_t draw = Draw(key, item);
    return draw <= limit && (limits == nullptr || draw <= limits[item]);
  }
};

}  // namespace graft::tree
