#include "model/objective_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "fail.h"

namespace graft {
namespace {

using Entry = std::pair<std::string_view, Link>;

// The first with each link stands in for other people's objectives.
constexpr Entry kObjectives[] = {
    {"reg:squarederror", Link::kIdentity},  {"reg:squaredlogerror", Link::kIdentity},
    {"reg:absoluteerror", Link::kIdentity}, {"reg:pseudohubererror", Link::kIdentity},
    {"binary:logitraw", Link::kIdentity},   {"rank:pairwise", Link::kIdentity},
    {"rank:ndcg", Link::kIdentity},         {"rank:map", Link::kIdentity},
    {"binary:logistic", Link::kLogistic},   {"reg:logistic", Link::kLogistic},
    {"multi:softprob", Link::kSoftmax},     {"multi:softmax", Link::kArgmax},
};

}  // namespace

Link LinkOfObjective(std::string_view name) {
  std::vector<std::string_view> known;
  for (const auto& [objective, link] : kObjectives) {
    if (objective == name) return link;
    known.push_back(objective);
  }
  Fail("models with the objective {:?} are not supported yet (these are: {})", name,
       fmt::join(known, ", "));
}

std::string_view ObjectiveInFile(std::string_view objective, Link link) {
  const Entry* entry = std::ranges::find(kObjectives, Entry(objective, link));
  if (entry == std::end(kObjectives)) entry = std::ranges::find(kObjectives, link, &Entry::second);
  if (entry == std::end(kObjectives)) Fail("link {} is unknown", static_cast<int32_t>(link));
  return entry->first;
}

}  // namespace graft
