#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "commands.h"
#include "csv.h"
#include "destination.h"
#include "graft/page_view.h"
#include "graft/scorer.h"
#include "models.h"
#include "reading.h"

namespace graft::command {
namespace {

using Names = std::vector<std::string>;

constexpr size_t kChunkBytes = 1 << 16;

// Columns of the result.
struct Block {
  Names header;
  std::vector<float> values;        // row by row
  std::optional<Names> words = {};  // if set, each value is an index into these, or missing
};

Output ChooseOutput(const Arguments& arguments) {
  const bool explained = arguments.contribs || arguments.approximate || arguments.interactions;
  if (std::ranges::count(
          std::array{arguments.margin, arguments.classes, arguments.leaves, explained}, true) > 1) {
    throw Error("give only one of --margin, --classes, --leaves, and --contribs or --interactions");
  }
  if (arguments.approximate && arguments.interactions) return Output::kApproximateInteractions;
  if (arguments.interactions) return Output::kInteractions;
  if (arguments.approximate) return Output::kApproximateContributions;
  if (arguments.contribs) return Output::kContributions;
  if (arguments.leaves) return Output::kLeaves;
  return arguments.margin || arguments.classes ? Output::kMargin : Output::kPrediction;
}

Names Product(const Names& outer, char joint, const Names& inner) {
  Names names;
  for (const std::string& first : outer) {
    for (const std::string& second : inner) names.push_back(first + joint + second);
  }
  return names;
}

Names Header(const Model& model, Output output, int64_t width) {
  if (output == Output::kPrediction || output == Output::kMargin) {
    if (width > 1) return OutputNames(model);
    return {output == Output::kMargin ? "margin" : "prediction"};
  }
  Names names;
  if (output == Output::kLeaves) {
    for (int64_t tree = 0; tree < width; ++tree) names.push_back(fmt::format("tree{}", tree));
    return names;
  }
  names = FeatureNames(model);
  names.emplace_back("bias");
  if (output == Output::kInteractions || output == Output::kApproximateInteractions) {
    names = Product(names, '*', names);
  }
  return model.outputs() > 1 ? Product(OutputNames(model), ':', names) : names;
}

Block Classify(const Model& model, Block margins) {
  Block classes{{"class"}, {}, ClassNames(model)};
  if (IsMulticlass(model)) {
    for (auto row = margins.values.begin(); row != margins.values.end(); row += model.outputs()) {
      classes.values.push_back(std::max_element(row, row + model.outputs()) - row);
    }
    return classes;
  }
  if (model.outputs() > 1) classes.header = std::move(margins.header);
  for (const float margin : margins.values) classes.values.push_back(margin > 0 ? 1 : 0);
  return classes;
}

// The --keep columns, each read as categories so that its cells stay as they were written.
std::vector<Block> Kept(const Arguments& arguments) {
  if (arguments.keep.empty()) return {};
  const Dataset data = ReadAsText(arguments, arguments.keep);
  std::vector<Block> blocks;
  for (const std::string& name : arguments.keep) {
    const auto& columns = data.Info().columns;
    const auto column = std::ranges::find(columns, name, &Column::name);
    blocks.push_back({{name}, ColumnValues(data, column - columns.begin()), column->categories});
  }
  return blocks;
}

void WriteCsv(std::vector<Block> blocks, int64_t rows, Destination& out) {
  std::string text;
  std::set<std::string> taken;
  for (Block& block : blocks) {
    for (std::string name : block.header) {
      while (!taken.insert(name).second) name += '_';
      text += CsvCell(name) + ',';
    }
    if (block.words) std::ranges::transform(*block.words, block.words->begin(), CsvCell);
  }
  if (text.empty()) throw Error("the model has no trees, and so no leaves");
  text.back() = '\n';
  for (int64_t row = 0; row < rows; ++row) {
    for (const auto& [header, values, words] : blocks) {
      for (const float value : std::span(values).subspan(row * header.size(), header.size())) {
        if (!words) {
          fmt::format_to(std::back_inserter(text), "{}", value);
        } else if (!IsMissing(value)) {
          text += words->at(static_cast<size_t>(value));
        }
        text += ',';
      }
    }
    text.back() = '\n';
    if (text.size() >= kChunkBytes) out.Write(std::exchange(text, {}));
  }
  out.Write(text);
  out.Finish();
}

}  // namespace

void Predict(const Arguments& arguments) {
  const Output output = ChooseOutput(arguments);
  Destination out(arguments);
  const Model model = LoadRounds(arguments);
  if (arguments.classes && !IsMulticlass(model) && !IsBinary(model)) {
    throw Error(fmt::format("--classes: {} has the objective {}, which gives no classes",
                            arguments.model, model.objective));
  }
  const Scorer scorer(model, arguments.parameters, arguments.host);
  std::vector<Block> blocks = Kept(arguments);
  const Dataset data = ReadFeatures(arguments, model.columns, TargetsFor(model, arguments).offset);

  Block result{Header(model, output, scorer.Width(output)), scorer.Predict(data, output)};
  if (arguments.classes) {
    result = Classify(model, std::move(result));
  } else if (output == Output::kPrediction &&
             (model.link == Link::kArgmax || model.link == Link::kStep)) {
    result.words = ClassNames(model);
  }
  blocks.push_back(std::move(result));
  WriteCsv(std::move(blocks), data.Info().rows, out);
}

}  // namespace graft::command
