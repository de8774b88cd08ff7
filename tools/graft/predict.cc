#include <fmt/format.h>

#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "commands.h"
#include "console.h"
#include "graft/scorer.h"
#include "reading.h"

namespace graft::command {
namespace {

constexpr size_t kChunkBytes = 1 << 16;

std::string CsvCell(std::string_view text) {
  const bool plain = !text.empty() && text.find_first_of(",\"\r\n") == std::string_view::npos &&
                     !text.starts_with(' ') && !text.ends_with(' ');
  if (plain) return std::string(text);
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string Header(const std::vector<std::string>& classes, size_t width) {
  if (width == 1) return "prediction\n";
  std::string header;
  for (size_t output = 0; output < width; ++output) {
    header += classes.size() == width ? classes[output] : std::to_string(output);
    header += output + 1 == width ? '\n' : ',';
  }
  return header;
}

}  // namespace

void Predict(const Arguments& arguments) {
  const Model model = LoadModel(arguments.model);
  const Scorer scorer(model, arguments.parameters, arguments.host);
  const std::vector<float> values = scorer.Predict(
      ReadFeatures(arguments, model.columns, Recall(model, arguments.targets).offset));
  const auto width = static_cast<size_t>(scorer.Width());

  std::vector<std::string> classes;
  classes.reserve(model.classes.size());
  for (const std::string& label : model.classes) classes.push_back(CsvCell(label));
  const bool write_labels = model.link == Link::kArgmax && !classes.empty();

  std::string text = Header(classes, width);
  for (size_t i = 0; i < values.size(); ++i) {
    if (write_labels) {
      text += classes.at(static_cast<size_t>(values[i]));
    } else {
      fmt::format_to(std::back_inserter(text), "{}", values[i]);
    }
    text += (i + 1) % width == 0 ? '\n' : ',';
    if (text.size() >= kChunkBytes) {
      Print(text);
      text.clear();
    }
  }
  Print(text);
}

}  // namespace graft::command
