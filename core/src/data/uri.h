// XGBoost's way to name data: file?format=libsvm&index_base=1#cache.
#pragma once

#include <string>

#include "graft/parameters.h"

namespace graft {

struct Uri {
  std::string path;
  Parameters query = {};
  std::string cache = {};
};

// The path is the longest start of `text` that names a file, so one may have ? or # in its name.
Uri ParseUri(const std::string& text);

}  // namespace graft
