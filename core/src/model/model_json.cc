// The outline of XGBoost's model document, which JSON and UBJSON share.
#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "float_environment.h"
#include "graft/detail/fail.h"
#include "graft/detail/limits.h"
#include "graft/internal/classes.h"
#include "graft/internal/rounds.h"
#include "graft/model.h"
#include "model/attributes_json.h"
#include "model/check_model.h"
#include "model/columns_json.h"
#include "model/json_reader.h"
#include "model/json_writer.h"
#include "model/objective_json.h"
#include "model/tree_json.h"
#include "model/ubjson.h"

namespace graft {
namespace {

void WriteForest(json::Writer& out, const Model& model) {
  out.Member("cats", [&] { WriteDictionaries(out, model); });
  out.Member("gbtree_model_param", [&] {
    out.Member("num_parallel_tree", std::to_string(ParallelTrees(model)));
    out.Member("num_trees", std::to_string(model.trees.size()));
  });
  out.Member("iteration_indptr", model.round_offsets);
  out.ArrayMember("tree_info", [&] {
    for (const Tree& tree : model.trees) out.Value(tree.output);
  });
  out.ArrayMember("trees", [&] {
    for (int64_t id = 0; id < std::ssize(model.trees); ++id) {
      WriteTree(out, model.trees[id], id, std::ssize(model.columns), model.outputs());
    }
  });
  if (!model.tree_weights.empty()) out.Member("weight_drop", model.tree_weights);
}

void WriteShape(json::Writer& out, const Model& model) {
  const bool classes = IsMulticlass(model);
  out.Member("base_score", model.outputs() == 1 ? json::ToText(model.base_scores[0])
                                                : json::ToText(model.base_scores));
  out.Member("boost_from_average", "0");
  out.Member("num_class", std::to_string(classes ? model.outputs() : 0));
  out.Member("num_feature", std::to_string(model.columns.size()));
  out.Member("num_target", std::to_string(classes ? 1 : model.outputs()));
}

void WriteModel(json::Writer& out, const Model& model) {
  const DefaultFloatEnvironment environment;
  CheckModel(model);
  out.Value([&] {
    out.Member("learner", [&] {
      out.Member("attributes", [&] { WriteAttributes(out, model); });
      WriteNamesAndTypes(out, model.columns);
      out.Member("gradient_booster", [&] {
        out.Member("model", [&] { WriteForest(out, model); });
        out.Member("name", "gbtree");
      });
      out.Member("learner_model_param", [&] { WriteShape(out, model); });
      out.Member("objective", [&] { WriteObjective(out, model); });
    });
    out.Member("version", std::vector{3, 4, 0});
  });
}

// Of things that cost memory without taking up room in the file.
int64_t ReadCount(const json::Node& in, int64_t least, int64_t limit, std::string_view what) {
  const int64_t count = in.Integer(least, INT64_MAX);
  About(in.path(), [&] { RequireAtMost(count, limit, what); });
  return count;
}

// Before XGBoost 3.4, dropout was a booster of its own, around a plain one.
json::Node FindForest(const json::Node& booster) {
  const std::string name = booster["name"].String();
  if (name == "gblinear") {
    Fail("gblinear is deprecated in XGBoost, and Graft has only trees (train with gbtree)");
  }
  if (name == "dart") return booster["gbtree"]["model"];
  if (name != "gbtree") booster["name"].Reject("expected gbtree or dart, found {:?}", name);
  return booster["model"];
}

std::vector<float> ReadTreeWeights(const json::Node& booster) {
  if (booster["name"].String() == "dart") return booster["weight_drop"].Numbers<float>();
  const std::optional<json::Node> weights = booster["model"].Find("weight_drop");
  return weights ? weights->Numbers<float>() : std::vector<float>();
}

std::vector<float> ReadBaseScores(const json::Node& shape) {
  const int64_t classes = ReadCount(shape["num_class"], 0, kMaxOutputs, "classes");
  const int64_t targets = ReadCount(shape["num_target"], 1, kMaxOutputs, "targets");
  if (classes > 1 && targets > 1) shape.Reject("num_class and num_target are both above 1");
  const int64_t outputs = std::max(classes, targets);

  const json::Node in = shape["base_score"];
  std::vector<float> scores = json::ParseFloats(in.String(), in.path());
  if (scores.size() == 1) scores = std::vector(outputs, scores[0]);
  if (std::ssize(scores) != outputs) in.Reject("{} scores for {} outputs", scores.size(), outputs);
  return scores;
}

std::vector<Tree> ReadTrees(const json::Node& forest, int64_t columns, int32_t outputs) {
  const std::vector<json::Node> items = forest["trees"].Items();
  const std::vector<int32_t> tree_outputs = forest["tree_info"].Numbers<int32_t>();
  const int64_t count = forest["gbtree_model_param"]["num_trees"].Integer(0, INT32_MAX);
  if (std::ssize(items) != count || std::ssize(tree_outputs) != count) {
    forest.Reject("num_trees is {}, but `trees` has {} items and `tree_info` {}", count,
                  items.size(), tree_outputs.size());
  }
  std::vector<Tree> trees;
  for (int64_t id = 0; id < count; ++id) {
    // XGBoost places a tree by its id, so in any other order it would predict otherwise.
    if (items[id]["id"].Integer(0, count - 1) != id) items[id].Reject("its id is not {}", id);
    trees.push_back(ReadTree(items[id], tree_outputs[id], columns, outputs));
  }
  return trees;
}

std::vector<int64_t> ReadRoundOffsets(const json::Node& forest, int64_t trees, int32_t outputs) {
  if (const auto offsets = forest.Find("iteration_indptr")) return offsets->Numbers<int64_t>();
  // Before XGBoost 2, all rounds were of one size.
  const int64_t parallel = forest["gbtree_model_param"]["num_parallel_tree"].Integer(1, INT32_MAX);
  std::vector<int64_t> offsets;
  for (int64_t at = 0; at <= trees; at += parallel * outputs) offsets.push_back(at);
  return offsets;
}

}  // namespace

std::string ToJson(const Model& model) {
  json::TextWriter out;
  WriteModel(out, model);
  return out.text();
}

std::string ToUbjson(const Model& model) {
  json::BinaryWriter out;
  WriteModel(out, model);
  return out.bytes();
}

Model ModelFromJson(std::string_view json) {
  const DefaultFloatEnvironment environment;
  const json::Document document(json);
  const json::Node learner = document.root()["learner"];
  const json::Node forest = FindForest(learner["gradient_booster"]);
  const json::Node shape = learner["learner_model_param"];
  const int64_t columns = ReadCount(shape["num_feature"], 0, kMaxColumns, "columns");

  Model model;
  ReadObjective(learner["objective"], model);
  model.base_scores = ReadBaseScores(shape);
  model.trees = ReadTrees(forest, columns, model.outputs());
  model.tree_weights = ReadTreeWeights(learner["gradient_booster"]);
  model.round_offsets = ReadRoundOffsets(forest, std::ssize(model.trees), model.outputs());
  model.columns = ReadNamesAndTypes(learner, columns);
  if (const auto cats = forest.Find("cats")) ReadDictionaries(*cats, model);
  if (const auto attributes = learner.Find("attributes")) ReadAttributes(*attributes, model);
  CheckOutline(model);
  if (model.parameters.empty() && model.objective == ObjectiveInFile(model)) {
    model.parameters = ReadObjectiveSettings(learner["objective"]);
    const int64_t parallel = ParallelTrees(model);
    if (parallel > 1) model.parameters.emplace_back("num_parallel_tree", std::to_string(parallel));
  }
  return model;
}

}  // namespace graft
