// Checks the user's parameters against declared ones.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "graft/internal/components.h"
#include "graft/parameters.h"

namespace graft {

inline bool IsList(const GraftParameter& parameter) {
  return parameter.type == GRAFT_LIST || parameter.type == GRAFT_REALS;
}

bool Declares(Declared declared, std::string_view name);

// A canonical value for each declared parameter, in order: the given one, or else its default.
Parameters Resolve(Declared declared, const Parameters& given);

std::optional<std::string> MainName(std::string_view name, std::span<const Declared> lists);

// `given`, and each of `defaults` that it does not set under any name that the lists declare.
Parameters WithDefaults(Parameters given, const Parameters& defaults,
                        std::span<const Declared> lists);

// What Resolve returned, as the ABI takes it. The text is borrowed.
std::vector<GraftValue> ToValues(Declared declared, const Parameters& resolved);

// A finite number. `name` is for the message.
double ParseReal(std::string_view name, std::string_view text);

}  // namespace graft
