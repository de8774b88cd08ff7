// The sections of the page, each as markup.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "graft/scorer.h"

namespace graft::command::report {

// A model with more outputs is shown by its first few.
inline constexpr int32_t kMostOutputs = 8;

inline std::string FirstOutputsNote(const Model& model) {
  if (model.outputs() <= kMostOutputs) return "";
  return " The first " + std::to_string(kMostOutputs) + " outputs are drawn.";
}

struct Curves {
  std::string name;
  std::vector<std::vector<Score>> rounds;
};

std::string CurvesSection(std::span<const Curves> files);
std::string ImportanceSection(const Model& model);
// The summary, and the dependence plots.
std::string ShapSections(const Model& model, const Scorer& scorer, const Dataset& sample,
                         bool absent_is_zero);
// Calibration, residuals, or whatever suits the objective. No row may have a weight of zero.
std::string FitSection(const Model& model, const Scorer& scorer, const Dataset& data);

}  // namespace graft::command::report
