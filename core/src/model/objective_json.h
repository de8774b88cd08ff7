// `learner.objective`: one of XGBoost's objectives, which gives the link, and its settings.
#pragma once

#include <string_view>

#include "graft/model.h"
#include "model/json_reader.h"
#include "model/json_writer.h"

namespace graft {

// The model's objective if XGBoost knows it and gives it the same link; else the plainest one
// with the link.
std::string_view ObjectiveInFile(const Model& model);

void WriteObjective(json::Writer& out, const Model& model);
// Sets `objective` and `link`.
void ReadObjective(const json::Node& in, Model& model);
// Those that differ from XGBoost's defaults, spelled as Graft records them.
Parameters ReadObjectiveSettings(const json::Node& in);

}  // namespace graft
