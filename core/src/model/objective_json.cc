#include "model/objective_json.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "graft/detail/fail.h"
#include "graft/internal/classes.h"

namespace graft {
namespace {

enum class Type : uint8_t {
  kWord,
  kReal,
  kFlag,
  kCount,   // where Graft's 0 leaves the choice open, XGBoost has its default
  kLevels,  // a number between 0 and 1 for each output
};

struct Setting {
  std::string_view name;
  Type type;
  std::string_view fallback = {};  // XGBoost's default
};

constexpr Setting kWeighted[] = {{"scale_pos_weight", Type::kReal, "1"}};
constexpr Setting kHuber[] = {{"huber_slope", Type::kReal, "1"}};
constexpr Setting kPoisson[] = {{"max_delta_step", Type::kReal, "0.7"}};
constexpr Setting kTweedie[] = {{"tweedie_variance_power", Type::kReal, "1.5"}};
constexpr Setting kQuantile[] = {{"quantile_alpha", Type::kLevels}};
constexpr Setting kExpectile[] = {{"expectile_alpha", Type::kLevels}};
constexpr Setting kAft[] = {{"aft_loss_distribution", Type::kWord, "normal"},
                            {"aft_loss_distribution_scale", Type::kReal, "1"}};
constexpr Setting kRanking[] = {{"lambdarank_bias_norm", Type::kReal, "1"},
                                {"lambdarank_normalization", Type::kFlag, "1"},
                                {"lambdarank_num_pair_per_sample", Type::kCount, "4294967295"},
                                {"lambdarank_pair_method", Type::kWord, "topk"},
                                {"lambdarank_score_normalization", Type::kFlag, "1"},
                                {"lambdarank_unbiased", Type::kFlag, "0"},
                                {"ndcg_exp_gain", Type::kFlag, "1"}};

struct BuiltIn {
  std::string_view name;
  Link link;
  std::string_view block = {};  // the member that holds the settings
  std::span<const Setting> settings = {};
};

// The first with each link stands in for other people's objectives.
constexpr BuiltIn kBuiltIns[] = {
    {"reg:squarederror", Link::kIdentity, "reg_loss_param", kWeighted},
    {"reg:squaredlogerror", Link::kIdentity, "reg_loss_param", kWeighted},
    {"reg:absoluteerror", Link::kIdentity},
    {"reg:pseudohubererror", Link::kIdentity, "pseudo_huber_param", kHuber},
    {"binary:logitraw", Link::kIdentity, "reg_loss_param", kWeighted},
    {"rank:pairwise", Link::kIdentity, "lambdarank_param", kRanking},
    {"rank:ndcg", Link::kIdentity, "lambdarank_param", kRanking},
    {"rank:map", Link::kIdentity, "lambdarank_param", kRanking},
    {"binary:logistic", Link::kLogistic, "reg_loss_param", kWeighted},
    {"reg:logistic", Link::kLogistic, "reg_loss_param", kWeighted},
    {"multi:softprob", Link::kSoftmax, "softmax_multiclass_param"},
    {"multi:softmax", Link::kArgmax, "softmax_multiclass_param"},
    {"count:poisson", Link::kExp, "poisson_regression_param", kPoisson},
    {"reg:gamma", Link::kExp, "reg_loss_param", kWeighted},
    {"reg:tweedie", Link::kExp, "tweedie_regression_param", kTweedie},
    {"survival:cox", Link::kExp},
    {"survival:aft", Link::kExp, "aft_loss_param", kAft},
    {"binary:hinge", Link::kStep},
    {"reg:quantileerror", Link::kSorted, "quantile_loss_param", kQuantile},
    {"reg:expectileerror", Link::kGaps, "expectile_loss_param", kExpectile},
};

const BuiltIn& Named(const json::Node& name) {
  const BuiltIn* found = std::ranges::find(kBuiltIns, name.String(), &BuiltIn::name);
  if (found == std::end(kBuiltIns)) {
    name.Reject("{:?} is none of XGBoost's objectives ({})", name.String(),
                fmt::join(kBuiltIns | std::views::transform(&BuiltIn::name), ", "));
  }
  return *found;
}

const BuiltIn& StandIn(const Model& model) {
  const BuiltIn* found = std::ranges::find(kBuiltIns, model.objective, &BuiltIn::name);
  if (found == std::end(kBuiltIns) || found->link != model.link) {
    found = std::ranges::find(kBuiltIns, model.link, &BuiltIn::link);
  }
  if (found == std::end(kBuiltIns)) Fail("link {} is unknown", static_cast<int32_t>(model.link));
  return *found;
}

// Empty if there is none. Another objective's parameter may mean something else, so is not used.
std::string_view Recorded(const Model& model, std::string_view name) {
  const auto found = std::ranges::find(model.parameters, name, &Parameters::value_type::first);
  if (found == model.parameters.end() || StandIn(model).name != model.objective) return {};
  return found->second;
}

// XGBoost counts a model's outputs by its levels, so a model that has none is given some.
std::vector<float> Levels(const Model& model, std::string_view name) {
  std::vector<float> levels = json::ParseFloats(Recorded(model, name), std::string(name));
  if (!levels.empty()) return levels;
  for (int32_t k = 1; k <= model.outputs(); ++k) {
    levels.push_back(static_cast<float>(k) / static_cast<float>(model.outputs() + 1));
  }
  return levels;
}

std::string ValueInFile(const Model& model, const Setting& setting) {
  if (setting.type == Type::kLevels) return json::ToText(Levels(model, setting.name));
  const std::string_view value = Recorded(model, setting.name);
  if (value.empty() || (setting.type == Type::kCount && value == "0")) {
    return std::string(setting.fallback);
  }
  if (setting.type == Type::kFlag) return value == "true" || value == "1" ? "1" : "0";
  return std::string(value);
}

std::string ValueToRecord(Type type, const std::string& text, const std::string& path) {
  if (type == Type::kFlag) return text == "0" ? "false" : "true";
  if (type == Type::kWord || type == Type::kCount) return text;
  return fmt::to_string(fmt::join(json::ParseFloats(text, path), ","));
}

}  // namespace

std::string_view ObjectiveInFile(const Model& model) { return StandIn(model).name; }

void WriteObjective(json::Writer& out, const Model& model) {
  const BuiltIn& objective = StandIn(model);
  out.Member("name", objective.name);
  if (objective.block.empty()) return;
  out.Member(objective.block, [&] {
    if (IsMulticlass(model)) out.Member("num_class", std::to_string(model.outputs()));
    for (const Setting& setting : objective.settings) {
      out.Member(setting.name, ValueInFile(model, setting));
    }
  });
  // XGBoost wants the position biases of an unbiased ranker, and starts afresh if they are empty.
  if (Recorded(model, "lambdarank_unbiased") == "true") {
    out.Packed("ti+", std::vector<float>());
    out.Packed("tj-", std::vector<float>());
  }
}

void ReadObjective(const json::Node& in, Model& model) {
  const BuiltIn& objective = Named(in["name"]);
  model.objective = objective.name;
  model.link = objective.link;
}

Parameters ReadObjectiveSettings(const json::Node& in) {
  const BuiltIn& objective = Named(in["name"]);
  const std::optional<json::Node> block = in.Find(objective.block);
  Parameters parameters;
  for (const Setting& setting : objective.settings) {
    const std::optional<json::Node> given = block ? block->Find(setting.name) : std::nullopt;
    if (!given) continue;
    std::string value = ValueToRecord(setting.type, given->String(), given->path());
    if (value != ValueToRecord(setting.type, std::string(setting.fallback), {})) {
      parameters.emplace_back(setting.name, std::move(value));
    }
  }
  return parameters;
}

}  // namespace graft
