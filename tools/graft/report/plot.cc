#include "report/plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "report/markup.h"

namespace graft::command::report {
namespace {

// In pixels.
constexpr double kTop = 8;
constexpr double kHeight = 190;
constexpr double kWideHeight = 240;
constexpr double kRowHeight = 30;
constexpr double kLane = 48;
constexpr double kLetter = 6.6;

void SortFinite(std::vector<double>& values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  std::ranges::sort(values);
}

// A little wider, so that nothing lies on the edge, and never of no width.
Range Padded(Range range) {
  const double pad = range.high - range.low > 1e-9 * std::abs(range.low)
                         ? 0.03 * (range.high - range.low)
                         : std::max(0.5, 0.05 * std::abs(range.low));
  return {range.low - pad, range.high + pad};
}

struct Tick {
  double value;
  std::string text;
};

// At multiples of 1, 2 or 5 times a power of ten.
std::vector<Tick> Ticks(const Axis& axis, double most) {
  const auto [low, high] = axis.range;
  const double least = std::max((high - low) / most, axis.whole ? 1.0 : 0.0);
  const double power = std::pow(10, std::floor(std::log10(least)));
  const double multiple = least / power;
  const double step = power * (multiple <= 1 ? 1 : multiple <= 2 ? 2 : multiple <= 5 ? 5 : 10);
  const bool brief = step >= 1e-2 * std::max(-low, high);  // four digits tell them apart
  std::vector<Tick> ticks;
  for (auto count = std::llround(std::ceil(low / step)); count * step <= high; ++count) {
    const double value = count * step;
    ticks.push_back({value, brief ? Number(value) : fmt::format("{:.10g}", value)});
  }
  return ticks;
}

bool StartsLetter(char byte) { return (byte & 0xC0) != 0x80; }

std::string Shortened(const std::string& text, int64_t letters) {
  if (std::ranges::count_if(text, StartsLetter) <= letters) return text;
  size_t end = 0;
  for (; letters > 0; ++end) letters -= StartsLetter(text[end]) ? 1 : 0;
  return text.substr(0, end - 1) + "…";
}

}  // namespace

Range Extent(std::vector<double> values) {
  SortFinite(values);
  return values.empty() ? Range() : Range{values.front(), values.back()};
}

Range Bulk(std::vector<double> values) {
  SortFinite(values);
  if (values.empty()) return {};
  const double low = values[values.size() / 100];
  const double high = values[values.size() - 1 - values.size() / 100];
  if (low == high) return {values.front(), values.back()};
  const double reach = (high - low) / 2;
  return {std::max(values.front(), low - reach), std::min(values.back(), high + reach)};
}

std::vector<double> Xs(std::span<const Point> points) {
  std::vector<double> values(points.size());
  std::ranges::transform(points, values.begin(), &Point::x);
  return values;
}

std::vector<double> Ys(std::span<const Point> points) {
  std::vector<double> values(points.size());
  std::ranges::transform(points, values.begin(), &Point::y);
  return values;
}

std::string SeriesStyle(size_t series) { return fmt::format("s{}", series % kSeries); }

Plot::Plot(Axis across, Axis down, Width width)
    : across_(std::move(across)),
      down_(std::move(down)),
      width_(width),
      left_(54),
      right_(width_ - 8 - (across_.missing ? kLane : 0)),
      bottom_(kTop + (width == kThird ? kHeight : kWideHeight)) {
  across_.range = Padded(across_.range);
  down_.range = Padded(down_.range);
  if (const auto rows = static_cast<double>(down_.names.size()); rows > 0) {
    down_.range = {rows - 0.5, -0.5};
    int64_t letters = 0;
    for (const std::string& name : down_.names) {
      letters = std::max(letters, std::ranges::count_if(name, StartsLetter));
    }
    left_ = std::min(std::ceil(kLetter * letters) + 12, width == kWhole ? 260.0 : 140.0);
    if (width == kWhole) bottom_ = kTop + kRowHeight * rows;
  }
  DrawAcross();
  DrawDown();
}

double Plot::X(double value) const {
  if (std::isnan(value)) return right_ + kLane / 2;
  const auto [low, high] = across_.range;
  return std::lerp(left_, right_, std::clamp((value - low) / (high - low), 0.0, 1.0));
}

double Plot::Y(double value) const {
  const auto [low, high] = down_.range;
  return std::lerp(bottom_, kTop, std::clamp((value - low) / (high - low), 0.0, 1.0));
}

void Plot::DrawAcross() {
  const auto label = [&](double x, double below, std::string_view text) {
    marks_ += fmt::format(R"(<text x="{:.1f}" y="{}">{}</text>)", x, bottom_ + below, Escape(text));
  };
  for (const auto& [value, text] : Ticks(across_, std::min((right_ - left_) / 38, 12.0))) {
    Path("tick", "", fmt::format("M{:.1f} {}V{}", X(value), kTop, bottom_));
    if (!across_.missing || X(value) < right_ - 10) label(X(value), 15, text);
  }
  if (across_.missing) label(X(std::nan("")), 15, "missing");
  label((left_ + right_) / 2, 32, across_.title);
}

void Plot::DrawDown() {
  for (size_t row = 0; row < down_.names.size(); ++row) {
    const std::string& name = down_.names[row];
    Path("tick", "", fmt::format("M{} {:.1f}H{}", left_, Y(row), right_));
    marks_ +=
        fmt::format(R"(<text class="name" x="{}" y="{:.1f}">{}<title>{}</title></text>)", left_ - 8,
                    Y(row) + 4, Escape(Shortened(name, (left_ - 8) / kLetter)), Escape(name));
  }
  if (!down_.names.empty()) return;
  for (const auto& [value, text] : Ticks(down_, 7)) {
    Path("tick", "", fmt::format("M{} {:.1f}H{}", left_, Y(value), width_ - 8));
    marks_ += fmt::format(R"(<text class="end" x="{}" y="{:.1f}">{}</text>)", left_ - 6,
                          Y(value) + 4, text);
  }
  marks_ += fmt::format(R"svg(<text transform="translate(9 {}) rotate(-90)">{}</text>)svg",
                        (kTop + bottom_) / 2, Escape(down_.title));
}

void Plot::Path(std::string_view kind, std::string_view style, std::string_view steps) {
  marks_ += fmt::format(R"(<path class="{} {}" d="{}"/>)", kind, style, steps);
}

// A line of no length, with round ends, is the shortest way to write a dot.
std::string Plot::DotSteps(std::span<const Point> points) const {
  std::string steps;
  for (const auto [x, y] : points) {
    if (std::isnan(y) || (std::isnan(x) && !across_.missing)) continue;
    steps += fmt::format("M{:.1f} {:.1f}h0", X(x), Y(y));
  }
  return steps;
}

void Plot::Line(std::span<const Point> points, std::string_view style) {
  std::string steps;
  bool drawing = false;
  for (const auto [x, y] : points) {
    const bool finite = std::isfinite(x) && std::isfinite(y);
    if (finite) steps += fmt::format("{}{:.1f} {:.1f}", drawing ? 'L' : 'M', X(x), Y(y));
    drawing = finite;
  }
  Path("line", style, steps);
}

void Plot::Marks(std::span<const Point> points, std::string_view style) {
  Line(points, style);
  for (const Point& point : points) {
    marks_ += fmt::format("<g><title>{}, {}</title>", Number(point.x), Number(point.y));
    Path("marks", style, DotSteps({&point, 1}));
    marks_ += "</g>";
  }
}

void Plot::Dots(std::span<const Point> points, std::string_view style) {
  constexpr size_t kDotsInPath = 20;  // only dots of different paths darken one another
  for (size_t at = 0; at < points.size(); at += kDotsInPath) {
    Path("dots", style, DotSteps(points.subspan(at, std::min(kDotsInPath, points.size() - at))));
  }
}

void Plot::Bar(Range across, double height, std::string_view style) {
  marks_ +=
      fmt::format(R"(<rect class="{}" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"/>)",
                  style, X(across.low), Y(height),
                  std::max(X(across.high) - X(across.low) - 1, 1.0), Y(0) - Y(height));
}

void Plot::Rule(Point from, Point to) {
  Path("rule", "",
       fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}", X(from.x), Y(from.y), X(to.x), Y(to.y)));
}

std::string Plot::Svg() const {
  const std::string rest =
      fmt::format(R"(viewBox="0 0 {} {}">{}</svg>)", width_, bottom_ + 38, marks_);
  // On a narrow screen a wide plot scrolls, since its text would shrink past reading.
  return width_ < int{kWhole} ? "<svg " + rest
                              : R"(<div class="scroll"><svg class="wide" )" + rest + "</div>";
}

}  // namespace graft::command::report
