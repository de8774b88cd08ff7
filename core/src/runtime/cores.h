#pragma once

namespace graft {

// How many cores the process may keep busy: those that it may run on, within its cgroup's quota.
int UsableCores();

}  // namespace graft
