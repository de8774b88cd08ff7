// Trees as text, JSON and Graphviz. Each layout is XGBoost's, down to the spaces.
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <locale>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "float_environment.h"
#include "graft/inspect.h"
#include "model/check_model.h"
#include "model/json_writer.h"
#include "model/nodes.h"

namespace graft {
namespace {

// Nine digits tell any two floats apart.
std::string Number(float number) { return fmt::format("{:.9g}", json::Finite(number)); }

// As between the quotes of a JSON string, so that a node keeps to one line.
std::string EscapeText(const std::string& name) {
  const std::string quoted = json::ToText(name);
  return quoted.substr(1, quoted.size() - 2);
}

// Graphviz reads HTML's entities in any label.
std::string EscapeLabel(const std::string& name) {
  std::string label;
  for (const char letter : name) {
    if (letter == '"' || letter == '\\') label += '\\';
    label += letter;
    if (letter == '&') label += "amp;";
  }
  return label;
}

// A node, and what every layout says of it.
struct Place {
  const Model& model;
  const Tree& tree;
  int32_t node;
  int32_t depth;

  bool leaf() const { return tree.IsLeaf(node); }
  std::span<const int32_t> codes() const { return tree.Categories(node); }
  const Column& column() const { return model.columns[tree.feature[node]]; }
  int32_t yes() const { return codes().empty() ? tree.left[node] : tree.right[node]; }
  int32_t no() const { return codes().empty() ? tree.right[node] : tree.left[node]; }
  int32_t missing() const { return tree.missing_left[node] ? tree.left[node] : tree.right[node]; }

  std::string Name() const {
    return column().name.empty() ? fmt::format("f{}", tree.feature[node]) : column().name;
  }

  std::string Value() const {
    if (tree.leaf_size == 1) return Number(tree.values[node]);
    return fmt::format("[{:.9g}]", fmt::join(ValuesAt(tree, node), ", "));
  }

  // Each category as its name, through `quote`, or as its code if it has no name.
  std::vector<std::string> Categories(const auto& quote) const {
    const std::vector<std::string>& names = column().categories;
    std::vector<std::string> items;
    for (const int32_t code : codes()) {
      items.push_back(code < std::ssize(names) ? quote(names[code]) : std::to_string(code));
    }
    return items;
  }

  // age<0.5, or wood:{"ash","oak"}.
  std::string Condition(const auto& escape) const {
    if (codes().empty()) return escape(Name()) + "<" + Number(tree.threshold[node]);
    const auto quote = [&](const std::string& name) { return '"' + escape(name) + '"'; };
    return fmt::format("{}:{{{}}}", escape(Name()), fmt::join(Categories(quote), ","));
  }

  // `layout` takes a statistic's name and value.
  std::string Statistics(fmt::format_string<std::string_view, std::string> layout) const {
    const auto one = [&](std::string_view name, float value) {
      return fmt::format(layout, std::string_view(name), Number(value));
    };
    return (leaf() ? "" : one("gain", tree.gain[node])) + one("cover", tree.cover[node]);
  }
};

// Each node before its children, and the left child first.
void Walk(const Model& model, const Tree& tree, const auto& visit) {
  for (std::vector<std::pair<int32_t, int32_t>> pending = {{0, 0}}; !pending.empty();) {
    const auto [node, depth] = pending.back();
    pending.pop_back();
    visit(Place{model, tree, node, depth});
    if (tree.IsLeaf(node)) continue;
    pending.emplace_back(tree.right[node], depth + 1);
    pending.emplace_back(tree.left[node], depth + 1);
  }
}

void DumpText(const Model& model, const Tree& tree, bool statistics, std::string& out) {
  Walk(model, tree, [&](const Place& at) {
    out.append(at.depth, '\t');
    out += at.leaf() ? fmt::format("{}:leaf={}", at.node, at.Value())
                     : fmt::format("{}:[{}] yes={},no={},missing={}", at.node,
                                   at.Condition(EscapeText), at.yes(), at.no(), at.missing());
    if (statistics) out += at.Statistics(",{}={}");
    out += '\n';
  });
}

std::string JsonSplit(const Place& at) {
  std::string condition = at.codes().empty() ? Number(at.tree.threshold[at.node])
                                             : fmt::format("[{}]", fmt::join(at.codes(), ", "));
  if (!at.codes().empty() && !at.column().categories.empty()) {
    const auto quote = [](const std::string& name) { return json::ToText(name); };
    condition += fmt::format(R"(, "categories": [{}])", fmt::join(at.Categories(quote), ", "));
  }
  return fmt::format(
      R"("depth": {}, "split": {}, "split_condition": {}, "yes": {}, "no": {}, "missing": {} )",
      at.depth, json::ToText(at.Name()), condition, at.yes(), at.no(), at.missing());
}

void DumpJson(const Model& model, const Tree& tree, bool statistics, std::string& out) {
  int32_t open = 0;  // lists of children
  const auto close_to = [&](int32_t depth) {
    for (; open > depth; --open) out.append("\n").append(2 * open, ' ').append("]}");
  };
  Walk(model, tree, [&](const Place& at) {
    close_to(at.depth);
    if (at.depth > 0) out += out.back() == '[' ? "\n" : ", \n";
    out.append(2 * at.depth + 2, ' ');
    out += fmt::format(R"({{ "nodeid": {}, )", at.node);
    out += at.leaf() ? fmt::format(R"("leaf": {} )", at.Value()) : JsonSplit(at);
    if (statistics) out += at.Statistics(R"(, "{}": {})") + (at.leaf() ? " " : "");
    out += at.leaf() ? "}" : R"(, "children": [)";
    if (!at.leaf()) ++open;
  });
  close_to(0);
}

// Each is followed by a space. A word in capitals, such as TB, needs no quotes.
std::string GraphAttributes(const std::map<std::string, std::string>& attributes) {
  std::string text;
  for (const auto& [name, value] : attributes) {
    const bool word = !value.empty() && std::ranges::all_of(value, [](char letter) {
      return std::isupper(letter, std::locale::classic());
    });
    text += fmt::format("{}={} ", name, word ? value : '"' + EscapeLabel(value) + '"');
  }
  return text;
}

void DumpGraph(const Model& model, const Tree& tree, bool statistics, const GraphStyle& style,
               std::string& out) {
  out += fmt::format("digraph {{\n    graph [ {}]\n", GraphAttributes(style.graph));
  Walk(model, tree, [&](const Place& at) {
    std::string label = at.leaf() ? "leaf=" + at.Value() : at.Condition(std::identity());
    if (statistics) label += at.Statistics("\n{}={}");
    out += fmt::format("\n    {} [ label=\"{}\" {}]\n", at.node, EscapeLabel(label),
                       GraphAttributes(at.leaf() ? style.leaves : style.splits));
    if (at.leaf()) return;
    for (const int32_t child : {tree.left[at.node], tree.right[at.node]}) {
      const bool missing = child == at.missing();
      out += fmt::format("    {} -> {} [label=\"{}{}\" color=\"{}\"]\n", at.node, child,
                         child == at.yes() ? "yes" : "no", missing ? ", missing" : "",
                         EscapeLabel(missing ? style.missing_color : style.other_color));
    }
  });
  out += "}\n";
}

}  // namespace

std::vector<std::string> DumpEach(const Model& model, DumpFormat format, bool statistics,
                                  const GraphStyle& style) {
  const DefaultFloatEnvironment environment;
  CheckModel(model);
  std::vector<std::string> dumps;
  for (const Tree& tree : model.trees) {
    std::string& out = dumps.emplace_back();
    if (format == DumpFormat::kText) DumpText(model, tree, statistics, out);
    if (format == DumpFormat::kJson) DumpJson(model, tree, statistics, out);
    if (format == DumpFormat::kGraphviz) DumpGraph(model, tree, statistics, style, out);
  }
  return dumps;
}

std::string Dump(const Model& model, DumpFormat format, bool statistics) {
  const std::vector<std::string> dumps = DumpEach(model, format, statistics);
  if (format == DumpFormat::kJson) return fmt::format("[\n{}\n]\n", fmt::join(dumps, ",\n"));
  std::string out;
  for (size_t id = 0; id < dumps.size(); ++id) {
    if (format == DumpFormat::kText) out += fmt::format("booster[{}]:\n", id);
    out += dumps[id];
  }
  return out;
}

}  // namespace graft
