#include "targets.h"

#include <utility>

#include "declared.h"

namespace graft::command {
namespace {

constexpr std::pair<const char*, std::string Targets::*> kAttributes[] = {
    {"graft.label_lower", &Targets::lower},     {"graft.label_upper", &Targets::upper},
    {"graft.weight", &Targets::weight},         {"graft.qid", &Targets::query},
    {"graft.offset", &Targets::offset},         {"graft.missing", &Targets::missing},
    {"graft.index_base", &Targets::index_base},
};

constexpr std::pair<const char*, std::string Targets::*> kMeanings[] = {
    {"missing", &Targets::missing}, {"index_base", &Targets::index_base}};

// graft.label, graft.label2, and so on.
std::string LabelAttribute(size_t index) {
  return "graft.label" + (index == 0 ? "" : std::to_string(index + 1));
}

}  // namespace

void NoteMeanings(const Parameters& parameters, Targets& targets) {
  for (const auto& [name, value] : kMeanings) targets.*value = ValueOf(parameters, name);
}

Parameters Meanings(const Targets& targets) {
  Parameters parameters;
  for (const auto& [name, value] : kMeanings) {
    if (!(targets.*value).empty()) parameters.emplace_back(name, targets.*value);
  }
  return parameters;
}

void Remember(const Targets& targets, Model& model) {
  for (size_t i = 0; model.attributes.erase(LabelAttribute(i)) > 0;) ++i;
  for (size_t i = 0; i < targets.labels.size(); ++i) {
    model.attributes[LabelAttribute(i)] = targets.labels[i];
  }
  for (const auto& [attribute, column] : kAttributes) {
    model.attributes.erase(attribute);
    if (!(targets.*column).empty()) model.attributes[attribute] = targets.*column;
  }
}

Targets Recall(const Model& model, Targets given) {
  Targets recalled;
  while (model.attributes.contains(LabelAttribute(recalled.labels.size()))) {
    recalled.labels.push_back(model.attributes.at(LabelAttribute(recalled.labels.size())));
  }
  // Labels and bounds are two ways to give one thing, so either replaces both.
  const bool relabelled = !given.labels.empty() || !given.lower.empty();
  if (relabelled) recalled.labels = std::move(given.labels);
  for (const auto& [attribute, column] : kAttributes) {
    const bool is_bound = column == &Targets::lower || column == &Targets::upper;
    const bool replaced = !(given.*column).empty() || (is_bound && relabelled);
    const auto found = model.attributes.find(attribute);
    recalled.*column = replaced || found == model.attributes.end() ? given.*column : found->second;
  }
  recalled.weight_optional = given.weight.empty();
  recalled.named_classes = !model.classes.empty();
  return recalled;
}

}  // namespace graft::command
