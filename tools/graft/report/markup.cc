#include "report/markup.h"

#include <fmt/core.h>

#include <cmath>

namespace graft::command::report {
namespace {

constexpr std::string_view kStyle =
#include "style.inc"
    ;

}  // namespace

std::string Escape(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("&<>\"'").find(c) == std::string_view::npos) {
      escaped += c;
    } else {
      escaped += fmt::format("&#{};", int{c});
    }
  }
  return escaped;
}

std::string Number(double value) {
  if (std::isnan(value)) return "undefined";
  if (std::abs(value) >= 9999.5) {
    double scaled = value;
    for (const char prefix : std::string_view("kMGTP")) {
      scaled /= 1000;
      if (std::abs(scaled) < 999.95) return fmt::format("{:.4g}{}", scaled, prefix);
    }
  }
  return fmt::format("{:.4g}", value + 0.0);
}

std::string Section(std::string_view title, std::string_view lead, std::string_view body) {
  return fmt::format("<section><h2>{}</h2>\n<p>{}</p>\n{}</section>\n", Escape(title), Escape(lead),
                     body);
}

std::string Figure(std::string_view caption, std::string_view body) {
  return fmt::format("<figure><figcaption>{}</figcaption>{}</figure>\n", Escape(caption), body);
}

std::string Foldout(std::string_view title, bool open, std::string_view body) {
  return fmt::format("<details{}><summary>{}</summary>\n{}</details>\n", open ? " open" : "",
                     Escape(title), body);
}

std::string Grid(std::string_view figures) {
  return fmt::format("<div class=\"grid\">\n{}</div>\n", figures);
}

std::string Document(std::string_view title, std::string_view body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>
{}</style>
</head>
<body>
{}</body>
</html>
)",
                     Escape(title), kStyle, body);
}

std::string Legend(std::span<const std::string> names) {
  std::string items;
  for (size_t i = 0; i < names.size(); ++i) {
    items += fmt::format(R"(<span><i class="s{}"></i>{}</span>)", i % kSeries, Escape(names[i]));
  }
  return fmt::format(R"(<div class="legend">{}</div>)", items);
}

}  // namespace graft::command::report
