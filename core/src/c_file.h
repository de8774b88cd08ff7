#pragma once

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "graft/base.h"

namespace graft {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

// Throws errno's meaning, with no more said.
inline void CheckCall(bool succeeded) {
  if (!succeeded) throw Error(std::generic_category().message(errno));
}

}  // namespace graft
