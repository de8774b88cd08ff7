// Pieces of the page. Whatever comes from a file passes through Escape, once, in these functions.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace graft::command::report {

// style.css colours the classes s0, s1 and so on.
inline constexpr int kSeries = 8;

// Safe between tags, and within an attribute's double quotes.
std::string Escape(std::string_view text);

// Four significant digits, as in 0.2764, 1234 and 56.78k.
std::string Number(double value);

// The last argument of each is markup, and the others are text.
std::string Section(std::string_view title, std::string_view lead, std::string_view body);
std::string Figure(std::string_view caption, std::string_view body);
std::string Foldout(std::string_view title, bool open, std::string_view body);
std::string Grid(std::string_view figures);
std::string Document(std::string_view title, std::string_view body);

// A swatch for each series, in order.
std::string Legend(std::span<const std::string> names);

}  // namespace graft::command::report
