#include "runtime/cores.h"

#include <oneapi/tbb/info.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <string>

#include "graft/internal/lists.h"

namespace graft {
namespace {

namespace fs = std::filesystem;

// In cores. "No limit" is written as "max" or -1, and reads as infinity, as a missing file does.
double QuotaOf(const fs::path& group) {
  double time = 0;
  double period = 0;
  std::ifstream(group / "cpu.max") >> time >> period;  // version 2
  std::ifstream(group / "cpu.cfs_quota_us") >> time;   // version 1
  std::ifstream(group / "cpu.cfs_period_us") >> period;
  return time > 0 && period > 0 ? time / period : INFINITY;
}

// A line is "number:controllers:path", with no controllers in version 2. Each group above the
// process's own limits it too, and a container sees its own at the top, whatever the path says.
double Quota() {
  double least = INFINITY;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string number, controllers, path; getline(groups, number, ':') &&
                                              getline(groups, controllers, ':') &&
                                              getline(groups, path);) {
    if (!controllers.empty() && !IsCalled("cpu", "", controllers)) continue;
    fs::path group = controllers.empty() ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu";
    least = std::min(least, QuotaOf(group));
    for (const fs::path& step : fs::path(path).relative_path()) {
      least = std::min(least, QuotaOf(group /= step));
    }
  }
  return least;
}

}  // namespace

int UsableCores() {
  static const int cores =
      static_cast<int>(std::min<double>(tbb::info::default_concurrency(), std::ceil(Quota())));
  return cores;
}

}  // namespace graft
