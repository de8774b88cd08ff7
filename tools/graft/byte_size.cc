#include "byte_size.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <cmath>
#include <string>

namespace graft::command {

std::optional<int64_t> ParseByteSize(std::string_view text) {
  double size = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), size);
  if (error != std::errc()) return std::nullopt;
  const std::string unit = boost::to_lower_copy(boost::trim_copy(std::string(end, text.end())));
  if (!unit.empty() && unit != "b") {
    const size_t power = std::string_view("kmgt").find(unit[0]);
    const std::string rest = unit.substr(1);
    if (power == std::string_view::npos || !(rest.empty() || rest == "ib" || rest == "b")) {
      return std::nullopt;
    }
    size *= std::pow(rest == "b" ? 1000 : 1024, power + 1);
  }
  return size >= 0 && size < 0x1p62 ? std::optional(static_cast<int64_t>(size)) : std::nullopt;
}

}  // namespace graft::command
