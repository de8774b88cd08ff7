// XGBoost's way to name data: file?format=libsvm&index_base=1#cache.
#pragma once

#include <string>
#include <string_view>

#include "graft/parameters.h"
#include "graft/registry.h"

namespace graft {

struct Uri {
  std::string path;
  Parameters query = {};
  std::string cache = {};
};

// The path is the longest start of `text` that names a file, so one may have ? or # in its name.
GRAFT_API Uri ParseUri(const std::string& text);

// The reader that Dataset::Read takes for it.
GRAFT_API const Component& ReaderOf(const Uri& uri, std::string_view format, Registry& registry);

}  // namespace graft
