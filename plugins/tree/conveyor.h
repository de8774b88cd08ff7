// Carries pages from pinned host memory to a device, while the device works on the page before.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "graft/context.h"

namespace graft::tree {

class Conveyor {
 public:
  virtual ~Conveyor() = default;

  // Returns where the page is for the work that is queued from now until the next call. Unless the
  // device has it already, `fetch` gives its bytes, which must then stay as they are until the next
  // `fetch` of a page whose number is as even or as odd.
  virtual const uint8_t* Bring(int64_t page,
                               const std::function<std::span<const uint8_t>()>& fetch) = 0;
};

// Each backend plugin defines this. It is null where the device's memory is the host's.
std::unique_ptr<Conveyor> MakeConveyor(Context context, int64_t page_bytes);

}  // namespace graft::tree
