// Shields Graft's arithmetic from a host that flushes denormals or rounds another way.
#pragma once

#include <cfenv>

namespace graft {

// Sets the thread's floating-point environment to the default while it lives. Each public function
// that computes has one, and so has each worker of a parallel loop.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

}  // namespace graft
