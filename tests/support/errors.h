#pragma once

#include <gmock/gmock.h>

#include "graft/base.h"

namespace graft::test {

// Matches a function that throws a graft::Error whose message holds all of these parts.
template <class... Parts>
auto FailsWith(const Parts&... parts) {
  return testing::ThrowsMessage<Error>(testing::AllOf(testing::HasSubstr(parts)...));
}

}  // namespace graft::test
