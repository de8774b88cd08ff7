// The outline of XGBoost's JSON model. Keys are written in sorted order, as XGBoost writes them.
#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "fail.h"
#include "float_environment.h"
#include "graft/model.h"
#include "model/attributes_json.h"
#include "model/columns_json.h"
#include "model/json_reader.h"
#include "model/json_writer.h"
#include "model/objective_names.h"
#include "model/tree_json.h"

namespace graft {
namespace {

// These two counts cost memory without taking up room in the file, so they need bounds.
constexpr int64_t kMaxColumns = 1 << 26;
constexpr int64_t kMaxOutputs = 1 << 20;

bool HasOutputPerClass(Link link) { return link == Link::kSoftmax || link == Link::kArgmax; }

// All but the trees, which are checked one by one.
void CheckOutline(const Model& model) {
  if (std::ssize(model.columns) > kMaxColumns) {
    Fail("the model has {} columns, and the limit is {}", model.columns.size(), kMaxColumns);
  }
  if (model.base_scores.empty() || std::ssize(model.base_scores) > kMaxOutputs) {
    Fail("the model has {} outputs, and needs from 1 to {}", model.base_scores.size(), kMaxOutputs);
  }
  for (const float score : model.base_scores) {
    if (!std::isfinite(score)) Fail("base_score {} is not finite", score);
    if (model.link == Link::kLogistic && (score < 0 || score > 1)) {
      Fail("base_score {} is not a probability, as the logistic link needs", score);
    }
  }
  const int64_t classes = HasOutputPerClass(model.link) ? model.outputs() : 2;
  if (!model.classes.empty() && std::ssize(model.classes) != classes) {
    Fail("the model names {} classes, but predicts {}", model.classes.size(), classes);
  }
  const std::vector<int64_t>& offsets = model.round_offsets;
  if (offsets.empty() || offsets.front() != 0 || offsets.back() != std::ssize(model.trees) ||
      !std::ranges::is_sorted(offsets)) {
    Fail("the rounds (iteration_indptr) do not rise from 0 to the {} trees", model.trees.size());
  }
}

void WriteForest(json::Writer& out, const Model& model) {
  out.Member("cats", [&] { WriteDictionaries(out, model.columns); });
  out.Member("gbtree_model_param", [&] {
    const int64_t first_round = model.rounds() > 0 ? model.round_offsets[1] : 0;
    const int64_t parallel = std::max<int64_t>(1, first_round / model.outputs());
    out.Member("num_parallel_tree", std::to_string(parallel));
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
}

void WriteShape(json::Writer& out, const Model& model) {
  const bool classes = HasOutputPerClass(model.link);
  out.Member("base_score", model.outputs() == 1 ? json::ToText(model.base_scores[0])
                                                : json::ToText(model.base_scores));
  out.Member("boost_from_average", "0");
  out.Member("num_class", std::to_string(classes ? model.outputs() : 0));
  out.Member("num_feature", std::to_string(model.columns.size()));
  out.Member("num_target", std::to_string(classes ? 1 : model.outputs()));
}

void WriteObjective(json::Writer& out, const Model& model) {
  out.Member("name", ObjectiveInFile(model.objective, model.link));
  if (HasOutputPerClass(model.link)) {
    out.Member("softmax_multiclass_param",
               [&] { out.Member("num_class", std::to_string(model.outputs())); });
    return;
  }
  std::string_view weight = "1";
  for (const auto& [name, value] : model.parameters) {
    if (name == "scale_pos_weight") weight = value;
  }
  out.Member("reg_loss_param", [&] { out.Member("scale_pos_weight", weight); });
}

// The `model` of a plain tree booster.
json::Node FindForest(const json::Node& booster) {
  const std::string name = booster["name"].String();
  if (name == "dart" || (name == "gbtree" && booster["model"].Find("weight_drop"))) {
    Fail("models trained with dropout (dart) are not supported yet");
  }
  if (name != "gbtree") Fail("the booster \"{}\" is not supported yet, only gbtree", name);
  return booster["model"];
}

std::vector<float> ReadBaseScores(const json::Node& shape) {
  const int64_t classes = shape["num_class"].Integer(0, kMaxOutputs);
  const int64_t targets = shape["num_target"].Integer(1, kMaxOutputs);
  if (classes > 1 && targets > 1) shape.Reject("num_class and num_target are both above 1");
  const int64_t outputs = std::max(classes, targets);

  const json::Node in = shape["base_score"];
  const std::string text = in.String();
  const json::Document list(text.starts_with('[') ? text : "[" + text + "]", in.path());
  std::vector<float> scores = list.root().Numbers<float>();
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

// UBJSON gives a key's length, after a letter for the length's type, where JSON has a quote.
bool IsUbjson(std::string_view bytes) { return bytes.starts_with(std::string_view("{L\0", 3)); }

}  // namespace

std::string ToJson(const Model& model) {
  const DefaultFloatEnvironment environment;
  CheckOutline(model);
  json::Writer out;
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
  return out.text();
}

Model ModelFromJson(std::string_view json) {
  const DefaultFloatEnvironment environment;
  if (IsUbjson(json)) Fail("UBJSON is not supported yet (in XGBoost, save the model as .json)");
  const json::Document document(json);
  const json::Node learner = document.root()["learner"];
  const json::Node forest = FindForest(learner["gradient_booster"]);
  const json::Node shape = learner["learner_model_param"];
  const int64_t columns = shape["num_feature"].Integer(0, kMaxColumns);

  Model model;
  model.objective = learner["objective"]["name"].String();
  model.link = LinkOfObjective(model.objective);
  model.base_scores = ReadBaseScores(shape);
  model.trees = ReadTrees(forest, columns, model.outputs());
  model.round_offsets = ReadRoundOffsets(forest, std::ssize(model.trees), model.outputs());
  model.columns = ReadNamesAndTypes(learner, columns);
  if (const auto cats = forest.Find("cats")) ReadDictionaries(*cats, model.columns);
  if (const auto attributes = learner.Find("attributes")) ReadAttributes(*attributes, model);
  CheckOutline(model);
  return model;
}

}  // namespace graft
