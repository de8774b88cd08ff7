// Holds a claimed derivative against finite differences, in float32 and across kinks.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace graft::command {

// A value for each point, from the points.
using Function = std::function<std::vector<float>(const std::vector<float>&)>;

// A derivative lies between the slopes of the chords on its left and right, even at a kink.
class Differences {
 public:
  Differences(const Function& function, const std::vector<float>& points);

  // Whether this could be the derivative at a point, by the long chords or by the short.
  bool Allows(int64_t point, double claim) const;
  // The best estimate.
  double Slope(int64_t point) const { return (long_[point].low + long_[point].high) / 2; }

 private:
  struct Bracket {
    double low;
    double high;
    bool Holds(double claim) const { return low <= claim && claim <= high; }
  };

  static std::vector<Bracket> Measure(const Function& function, const std::vector<float>& points,
                                      float step);

  std::vector<Bracket> long_;   // rounding matters least here
  std::vector<Bracket> short_;  // and a nearby kink here
};

}  // namespace graft::command
