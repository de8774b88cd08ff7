#include "interface_memo.h"

#include <algorithm>
#include <bit>
#include <charconv>

namespace graft::xgboost {

// The address is taken to be the first number after "data". A text is remembered only if parsing
// bears that out, and the same digits stand nowhere else in it.
Array InterfaceMemo::Read(std::string_view text) {
  constexpr size_t kMostTexts = 1024;
  constexpr size_t kLongestText = 256;
  const std::string_view from_key = text.substr(std::min(text.find(R"("data")"), text.size()));
  const char* const end = text.data() + text.size();
  const char* const first = std::find_if(
      from_key.data(), end, [](char letter) { return letter >= '0' && letter <= '9'; });
  int64_t address = 0;
  const char* const last = std::from_chars(first, end, address).ptr;
  if (address == 0 || *first == '0' || text.size() > kLongestText)
    return Array::FromInterface(text);

  key_.assign(text.data(), first).append(1, '\0').append(last, end);
  if (const auto found = known_.find(key_); found != known_.end()) {
    Array array = found->second;
    array.data = std::bit_cast<const void*>(address);
    return array;
  }
  Array array = Array::FromInterface(text);
  if (array.data == std::bit_cast<const void*>(address) &&
      key_.find(std::string_view(first, last)) == std::string::npos) {
    if (known_.size() == kMostTexts) known_.clear();
    known_.emplace(key_, array);
  }
  return array;
}

}  // namespace graft::xgboost
