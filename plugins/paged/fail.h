#pragma once

#include <fmt/core.h>

#include "graft/base.h"

namespace graft::paged {

template <class... Args>
[[noreturn]] void Fail(fmt::format_string<const Args&...> format, const Args&... args) {
  throw Error(fmt::vformat(format, fmt::make_format_args(args...)));
}

}  // namespace graft::paged
