// Shields Graft's arithmetic from a host that flushes denormals or rounds another way.
#pragma once

#include <cfenv>

namespace graft {

// Sets the thread's floating-point modes to the default while it lives. Each public function that
// computes has one, and so has each worker of a parallel loop. The sticky flags are left alone: to
// save them too would slow the prediction of one row.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() {
    fegetmode(&saved_);
    fesetmode(FE_DFL_MODE);
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment() { fesetmode(&saved_); }

 private:
  femode_t saved_{};
};

}  // namespace graft
