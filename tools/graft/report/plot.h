// Charts, as inline SVG.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace graft::command::report {

struct Point {
  double x;
  double y;
};

// These two take the finite values alone.
struct Range {
  double low = 0;
  double high = 1;
};
Range Extent(std::vector<double> values);
// Leaves out a few values that lie far from the rest. A plot draws those on its edge.
Range Bulk(std::vector<double> values);

std::vector<double> Xs(std::span<const Point> points);
std::vector<double> Ys(std::span<const Point> points);

struct Axis {
  std::string title;
  Range range = {};
  bool whole = false;                   // its ticks are whole numbers
  bool missing = false;                 // across: a lane on the right takes NaN
  std::vector<std::string> names = {};  // down: a row for each, at 0, 1, ..., in place of a range
};

// A style is a class of style.css.
std::string SeriesStyle(size_t series);

class Plot {
 public:
  enum Width { kThird = 350, kHalf = 520, kWhole = 1060 };

  Plot(Axis across, Axis down, Width width = kThird);

  // A gap is left at any point that is not finite.
  void Line(std::span<const Point> points, std::string_view style);
  // A line with a mark at each point.
  void Marks(std::span<const Point> points, std::string_view style);
  void Dots(std::span<const Point> points, std::string_view style);
  void Bar(Range across, double height, std::string_view style);
  void Rule(Point from, Point to);

  std::string Svg() const;

 private:
  double X(double value) const;
  double Y(double value) const;
  void DrawAcross();
  void DrawDown();
  void Path(std::string_view kind, std::string_view style, std::string_view steps);
  std::string DotSteps(std::span<const Point> points) const;

  Axis across_;
  Axis down_;
  double width_;
  double left_;
  double right_;
  double bottom_;
  std::string marks_;
};

}  // namespace graft::command::report
