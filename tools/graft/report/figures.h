// The figures that hold predictions against labels, each as markup.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/plot.h"

namespace graft::command::report {

struct Case {
  double predicted;
  double observed;
  double weight;
};

// The mean label against the mean prediction, in each tenth of the rows by prediction.
std::string Calibration(std::vector<Case> cases, const std::string& predicted,
                        const std::string& observed, Plot::Width width = Plot::kThird);
// The same, where the two are not on one scale.
std::string LabelByScore(std::vector<Case> cases);

// Of the predictions.
std::string Histogram(std::span<const Case> cases, const std::string& title);
std::string Residuals(std::span<const Case> cases, Plot::Width width = Plot::kThird);
// Both values of a case are places among the classes.
std::string Confusion(std::span<const Case> cases, std::span<const std::string> classes);
std::string RelevanceByPlace(std::vector<std::vector<Case>> groups);

struct Life {
  double risk;
  double time;
  bool ended;  // or else censored
  double weight;
};

std::string KaplanMeier(std::vector<Life> lives);

}  // namespace graft::command::report
