#include "parameters/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <numeric>
#include <sstream>
#include <utility>

namespace graft {
namespace {

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t replace = diagonal + (letter == b[j] ? 0 : 1);
      diagonal = std::exchange(row[j + 1], std::min({replace, row[j] + 1, row[j + 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::vector<std::string> SplitList(std::string_view list) {
  std::vector<std::string> items;
  std::istringstream stream{std::string(list)};
  for (std::string item; std::getline(stream, item, ',');) {
    boost::algorithm::trim(item);
    if (!item.empty()) items.push_back(item);
  }
  return items;
}

bool IsCalled(std::string_view wanted, std::string_view name, std::string_view aliases) {
  return wanted == name || (!aliases.empty() && std::ranges::count(SplitList(aliases), wanted) > 0);
}

std::string Suggestion(std::string_view given, std::span<const std::string> known) {
  const auto distance = [&](const std::string& name) { return EditDistance(given, name); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest == known.end() || 2 * distance(*nearest) > std::max(given.size(), nearest->size())) {
    return {};
  }
  return fmt::format(" (did you mean \"{}\"?)", *nearest);
}

}  // namespace graft
