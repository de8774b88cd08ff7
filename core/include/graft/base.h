// The annotations and the error type that every other header uses.
#pragma once

#include <stdexcept>

// Marks what libgraft exports.
#define GRAFT_API __attribute__((visibility("default")))

namespace graft {

// Every failure. The message names the thing, the place and the way out.
class GRAFT_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace graft
