// XGBoost's way to name data: file?format=libsvm&index_base=1#cache.
#pragma once

#include <string>
#include <string_view>

#include "graft/parameters.h"
#include "graft/registry.h"
#include "graft/team.h"

namespace graft {

struct Uri {
  std::string path;
  Parameters query = {};
  std::string cache = {};
};

// The path is the longest start of `text` that names a file, so one may have ? or # in its name.
GRAFT_API Uri ParseUri(const std::string& text);

// With this rank's number in place of each {rank}.
GRAFT_API std::string OwnPath(const Team& team, std::string path);

// The reader that Dataset::Read takes for it.
GRAFT_API const Component& ReaderOf(const Uri& uri, std::string_view format, Registry& registry);

}  // namespace graft
