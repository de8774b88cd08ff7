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

#include "column_values.h"
#include "commands.h"
#include "csv.h"
#include "destination.h"
#include "graft/internal/agreement.h"
#include "graft/page_view.h"
#include "graft/scorer.h"
#include "models.h"
#include "ranks.h"
#include "reading.h"

namespace graft::command {
namespace {

using Names = std::vector<std::string>;

constexpr size_t kChunkBytes = 1 << 16;

// Columns of the result.
struct Block {
  Names header;
  std::optional<Names> words = {};  // if set, each value is an index into these, or missing
  std::vector<float> values = {};   // of a column that is kept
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

Block Describe(const Arguments& arguments, const Model& model, Output output, int64_t width) {
  if (width == 0) throw Error("the model has no trees, and so no leaves");
  Block result{Header(model, output, width)};
  if (arguments.classes && (IsMulticlass(model) || width == 1)) result.header = {"class"};
  const bool chooses = model.link == Link::kArgmax || model.link == Link::kStep;
  if (arguments.classes || (output == Output::kPrediction && chooses)) {
    result.words = ClassNames(model);
  }
  return result;
}

// One row's classes, from its margins.
void Classify(const Model& model, std::span<const float> margins, std::vector<float>& classes) {
  classes.clear();
  if (IsMulticlass(model)) {
    classes.push_back(std::ranges::max_element(margins) - margins.begin());
  } else {
    for (const float margin : margins) classes.push_back(margin > 0 ? 1 : 0);
  }
}

// The --keep columns, each read as categories so that its cells stay as they were written.
// Where ranks hold different columns, they are rank 0's.
std::vector<Block> Kept(Arguments arguments) {
  if (arguments.host.team.Divides(Split::kColumns)) {
    if (std::exchange(arguments.host.team, {}).rank() > 0) return {};
  }
  if (arguments.keep.empty()) return {};
  const Dataset data = ReadAsText(arguments, arguments.keep);
  const std::vector<Column>& columns = data.Info().columns;
  std::vector<size_t> places;
  places.reserve(arguments.keep.size());
  for (const std::string& name : arguments.keep) {
    places.push_back(std::ranges::find(columns, name, &Column::name) - columns.begin());
  }
  std::vector<Block> blocks;
  for (std::vector<float>& values : ColumnValues(data, places)) {
    const Column& column = columns[places[blocks.size()]];
    blocks.push_back({{column.name}, column.categories, std::move(values)});
  }
  return blocks;
}

// Writes rows as they come. The header waits for them, so an early error leaves no output.
class Table {
 public:
  Table(std::vector<Block> kept, Block result, bool verbatim, TextOfRows& out)
      : kept_(std::move(kept)), result_(std::move(result)), verbatim_(verbatim), out_(out) {
    std::set<std::string> taken;
    for (Block& block : kept_) AddHeader(block, taken);
    AddHeader(result_, taken);
    text_.back() = '\n';
    if (!out.starts_a_file()) text_.clear();
  }

  void AddRow(int64_t row, std::span<const float> results) {
    for (const Block& block : kept_) AddCell(block, block.values[row]);
    for (const float value : results) AddCell(result_, value);
    text_.back() = '\n';
    if (text_.size() >= kChunkBytes) out_.Write(std::exchange(text_, {}));
  }

  void Finish() {
    out_.Write(text_);
    out_.Finish();
  }

 private:
  void AddHeader(Block& block, std::set<std::string>& taken) {
    for (std::string name : block.header) {
      while (!taken.insert(name).second) name += '_';
      text_ += CsvCell(name, verbatim_) + ',';
    }
    if (!block.words) return;
    for (std::string& word : *block.words) word = CsvCell(word, verbatim_);
  }

  void AddCell(const Block& block, float value) {
    if (!block.words) {
      fmt::format_to(std::back_inserter(text_), "{}", value);
    } else if (!IsMissing(value)) {
      text_ += block.words->at(static_cast<size_t>(value));
    }
    text_ += ',';
  }

  std::vector<Block> kept_;
  Block result_;
  bool verbatim_;
  TextOfRows& out_;
  std::string text_;
};

}  // namespace

void Predict(const Arguments& arguments) {
  const Output output = ChooseOutput(arguments);
  Destination destination(arguments);
  TextOfRows out(arguments, destination);
  const Model model = LoadRounds(arguments);
  if (arguments.classes && !IsMulticlass(model) && !IsBinary(model)) {
    throw Error(fmt::format("--classes: {} has the objective {}, which gives no classes",
                            arguments.model, model.objective));
  }
  RequireSameModel(arguments.host.team, model);
  RequireSameParameters(arguments.host.team, arguments.parameters, *arguments.host.registry);
  const Scorer scorer(model, arguments.parameters, arguments.host);
  std::vector<Block> kept = Kept(arguments);
  const Dataset data = ReadFeatures(arguments, model.columns, TargetsFor(model, arguments));
  if (!kept.empty() && std::ssize(kept[0].values) != data.Info().rows) {
    throw Error(fmt::format(
        "{}: the features have {} rows, but --keep finds {} (pass header=yes or header=no, and "
        "skip_rows for any title)",
        data.name(), data.Info().rows, kept[0].values.size()));
  }

  Table table(std::move(kept), Describe(arguments, model, output, scorer.Width(output)),
              arguments.verbatim, out);
  std::vector<float> classes;
  const auto write = [&](int64_t first_row, View<const float> piece) {
    for (int64_t row = 0; row < piece.rows(); ++row) {
      const std::span<const float> values(&piece(row, 0), piece.columns());
      if (arguments.classes) Classify(model, values, classes);
      table.AddRow(first_row + row, arguments.classes ? classes : values);
    }
  };
  scorer.PredictInPieces(data, write, output);
  table.Finish();
}

}  // namespace graft::command
