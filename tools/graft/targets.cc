#include "targets.h"

#include <fmt/core.h>

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>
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

struct Meaning {
  const char* name;
  std::string Targets::* value;
  const char* usual;
};
constexpr Meaning kMeanings[] = {{"missing", &Targets::missing, "usual"},
                                 {"index_base", &Targets::index_base, "0"}};

// graft.label, graft.label2, and so on.
std::string LabelAttribute(size_t index) {
  return "graft.label" + (index == 0 ? "" : std::to_string(index + 1));
}

}  // namespace

void NoteMeanings(const Parameters& parameters, Targets& targets) {
  for (const auto& [name, value, usual] : kMeanings) targets.*value = ValueOf(parameters, name);
}

Parameters Meanings(const Targets& targets) {
  Parameters parameters;
  for (const auto& [name, value, usual] : kMeanings) {
    if (!(targets.*value).empty()) parameters.emplace_back(name, targets.*value);
  }
  return parameters;
}

void Remember(const Targets& targets, Notes& notes) {
  for (size_t i = 0; notes.erase(LabelAttribute(i)) > 0;) ++i;
  for (size_t i = 0; i < targets.labels.size(); ++i) {
    notes[LabelAttribute(i)] = targets.labels[i];
  }
  for (const auto& [attribute, column] : kAttributes) {
    notes.erase(attribute);
    if (!(targets.*column).empty()) notes[attribute] = targets.*column;
  }
}

Targets Recall(const Notes& notes, Targets given) {
  Targets recalled;
  while (notes.contains(LabelAttribute(recalled.labels.size()))) {
    recalled.labels.push_back(notes.at(LabelAttribute(recalled.labels.size())));
  }
  // Labels and bounds are two ways to give one thing, so either replaces both.
  const bool relabelled = !given.labels.empty() || !given.lower.empty();
  if (relabelled) recalled.labels = std::move(given.labels);
  for (const auto& [attribute, column] : kAttributes) {
    const bool is_bound = column == &Targets::lower || column == &Targets::upper;
    const bool replaced = !(given.*column).empty() || (is_bound && relabelled);
    const auto found = notes.find(attribute);
    recalled.*column = replaced || found == notes.end() ? given.*column : found->second;
  }
  recalled.weight_optional = given.weight.empty();
  return recalled;
}

Targets Recall(const Model& model, Targets given) {
  Targets recalled = Recall(model.attributes, std::move(given));
  recalled.named_classes = !model.classes.empty();
  return recalled;
}

void RequireSameColumns(const Targets& wanted, const Targets& noted, const std::string& file) {
  const auto compare = [&](const char* option, const std::string& ours, const std::string& its) {
    if (ours.empty() || its.empty() || boost::iequals(ours, its)) return;
    throw Error(fmt::format(
        "{0}: it was made with {1} {2}, not {3} (convert the data again, or pass {1} {2})", file,
        option, its, ours));
  };
  compare("--label", boost::join(wanted.labels, " --label "),
          boost::join(noted.labels, " --label "));
  compare("--label-lower", wanted.lower, noted.lower);
  compare("--label-upper", wanted.upper, noted.upper);
  compare("--weight", wanted.weight, noted.weight);
  compare("--qid", wanted.query, noted.query);
  compare("--offset", wanted.offset, noted.offset);
}

void RequireSameMeanings(const Targets& wanted, const Targets& noted, const std::string& file) {
  if (!noted.offset.empty() && !boost::iequals(noted.offset, wanted.offset)) {
    throw Error(fmt::format(
        "{0}: it was made with --offset {1}, which the model does not use (convert the data again, "
        "or pass --offset {1})",
        file, noted.offset));
  }
  for (const Meaning& meaning : kMeanings) {
    const auto of = [&](const Targets& targets) {
      return (targets.*meaning.value).empty() ? meaning.usual : targets.*meaning.value;
    };
    if (of(wanted) == of(noted)) continue;
    throw Error(fmt::format(
        "{0}: it was made with {1}={2}, but the model's data with {1}={3} (convert it again with "
        "{1}={3}; or pass {1}={2} if that is meant)",
        file, meaning.name, of(noted), of(wanted)));
  }
}

}  // namespace graft::command
