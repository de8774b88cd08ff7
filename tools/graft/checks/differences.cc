#include "checks/differences.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace graft::command {

Differences::Differences(const Function& function, const std::vector<float>& points)
    : long_(Measure(function, points, 0x1p-6F)), short_(Measure(function, points, 0x1p-9F)) {}

bool Differences::Allows(int64_t point, double claim) const {
  return long_[point].Holds(claim) || short_[point].Holds(claim);
}

std::vector<Differences::Bracket> Differences::Measure(const Function& function,
                                                       const std::vector<float>& points,
                                                       float step) {
  std::vector<float> left = points;
  std::vector<float> right = points;
  for (float& point : left) point -= step;
  for (float& point : right) point += step;
  const std::vector<float> before = function(left);
  const std::vector<float> here = function(points);
  const std::vector<float> after = function(right);

  // A small value may be the difference of ordinary ones, and then it has their rounding error.
  std::vector<float> sizes = here;
  for (float& size : sizes) size = std::abs(size);
  const auto upper_quartile = sizes.begin() + std::ssize(sizes) * 3 / 4;
  std::ranges::nth_element(sizes, upper_quartile);
  const double ordinary = *upper_quartile;

  constexpr double kRounding = 4 * std::numeric_limits<float>::epsilon();
  constexpr double kRelative = 1e-3;
  std::vector<Bracket> brackets(points.size());
  for (size_t i = 0; i < points.size(); ++i) {
    const double from_left = (double{here[i]} - before[i]) / (double{points[i]} - left[i]);
    const double to_right = (double{after[i]} - here[i]) / (double{right[i]} - points[i]);
    const double slack = kRounding * (std::abs(here[i]) + ordinary) / step +
                         kRelative * std::max(std::abs(from_left), std::abs(to_right));
    brackets[i] = {std::min(from_left, to_right) - slack, std::max(from_left, to_right) + slack};
  }
  return brackets;
}

}  // namespace graft::command
