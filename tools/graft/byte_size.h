#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace graft::command {

// As in "512M", "1.5 GiB" or "2gb". K, M, G and T count in 1,024s, except before a plain B, and a
// number alone is of bytes.
std::optional<int64_t> ParseByteSize(std::string_view text);

}  // namespace graft::command
