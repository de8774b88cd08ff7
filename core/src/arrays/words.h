// Columns of strings. Their order in a dictionary, and the entries that no row uses, are accidents
// of how the data was gathered, and must not reach a model.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "graft/arrays.h"

namespace graft {

// Row r holds text(r), which must stay valid until this returns.
Array EncodeWords(int64_t rows, const std::function<std::string_view(int64_t row)>& text);

// Adds to `names`, in byte order, the used words that it lacks. Returns each word's place there, or
// kMissing for one that is empty or not used.
std::vector<float> NumberWords(std::span<const std::string> words, std::span<const int32_t> used,
                               std::vector<std::string>& names);

// Throws unless it can cross to a plugin, and be saved in a model.
void CheckName(std::string_view name);

}  // namespace graft
