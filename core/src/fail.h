#pragma once

#include <fmt/core.h>

#include <utility>

#include "graft/base.h"

namespace graft {

template <class... Args>
[[noreturn]] void Fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace graft
