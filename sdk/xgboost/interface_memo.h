// Remembers the host arrays' interfaces that a thread has read. A server describes each row with
// the same text but for the address, and to parse that costs as much as to walk a hundred trees.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "graft/arrays.h"

namespace graft::xgboost {

class InterfaceMemo {
 public:
  // As Array::FromInterface.
  Array Read(std::string_view text);

 private:
  std::unordered_map<std::string, Array> known_;  // by the text, with a zero byte for the address
  std::string key_;
};

}  // namespace graft::xgboost
