#include "importance.h"

#include <fmt/core.h>

#include "report/markup.h"
#include "report/sections.h"

namespace graft::command::report {

std::string ImportanceSection(const Model& model) {
  constexpr size_t kMostFeatures = 15;
  constexpr std::array kOrder = {ImportanceType::kTotalGain, ImportanceType::kGain,
                                 ImportanceType::kWeight, ImportanceType::kCover,
                                 ImportanceType::kTotalCover};
  std::vector<RankedFeature> features = RankFeatures(model);
  std::erase_if(features,
                [](const auto& feature) { return feature.score(ImportanceType::kWeight) == 0; });
  const size_t used = features.size();
  if (used == 0) return Section("Importance", "No tree splits on any feature.", "");
  features.resize(std::min(used, kMostFeatures));

  std::string table = R"(<div class="scroll"><table class="bars"><thead><tr><th></th>)";
  for (const ImportanceType type : kOrder) {
    table += fmt::format("<th>{}</th>", kImportanceNames[static_cast<size_t>(type)]);
  }
  table += "</tr></thead>\n";
  for (const RankedFeature& feature : features) {
    table += fmt::format("<tr><th>{}</th>", Escape(feature.name));
    for (const ImportanceType type : kOrder) {
      double most = 0;
      for (const RankedFeature& other : features) most = std::max(most, other.score(type));
      table += fmt::format(
          R"(<td><div><i class="{}" style="width:{:.1f}%"></i><span>{}</span></div></td>)",
          type == kOrder[0] ? "s0" : "missing",
          most > 0 ? 56 * std::max(feature.score(type), 0.0) / most : 0,
          Number(feature.score(type)));
    }
    table += "</tr>\n";
  }
  return Section(
      "Importance",
      fmt::format(
          "The trees split on {} of the {} features{}. Weight counts a feature's splits, "
          "gain is the mean fall in the loss at one, and cover is the mean Hessian there.",
          used, model.columns.size(),
          used > kMostFeatures ? fmt::format(", and these {} gain most", kMostFeatures) : ""),
      table + "</table></div>");
}

}  // namespace graft::command::report
