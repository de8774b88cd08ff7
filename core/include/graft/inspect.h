// What a model's trees say: which columns matter, and the trees themselves as text.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "graft/model.h"

namespace graft {

// Of the splits on a column: their number, the mean of their gains or covers, or the sum.
enum class ImportanceType : int32_t { kWeight, kGain, kCover, kTotalGain, kTotalCover };

// A score for each column, as XGBoost's get_score gives it; 0 for one that no tree splits on.
GRAFT_API std::vector<double> Importance(const Model& model, ImportanceType type);

enum class DumpFormat : int32_t { kText, kJson, kGraphviz };

// Every tree, in XGBoost's layout: under "booster[N]:", as an item of one array, or as a graph of
// its own. The statistics are gains and covers. Leaves are shown without Model::tree_weights.
GRAFT_API std::string Dump(const Model& model, DumpFormat format, bool statistics = false);

// Graphviz's attributes, by name.
struct GraphStyle {
  std::map<std::string, std::string> graph = {{"rankdir", "TB"}};
  std::map<std::string, std::string> splits = {};
  std::map<std::string, std::string> leaves = {};
  std::string missing_color = "#0000FF";  // of the edge that missing values take
  std::string other_color = "#FF0000";
};

// As Dump, with each tree apart and under no heading.
GRAFT_API std::vector<std::string> DumpEach(const Model& model, DumpFormat format,
                                            bool statistics = false, const GraphStyle& style = {});

}  // namespace graft
