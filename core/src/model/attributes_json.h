// `learner.attributes`: the host's notes, and the parts of a Model that XGBoost has no place for.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "graft/model.h"
#include "model/json_reader.h"
#include "model/json_writer.h"

namespace graft {

void WriteAttributes(json::Writer& out, const Model& model);
// Sets the fields that XGBoost's file has no place for, and `objective` if the file's only stands
// in.
void ReadAttributes(const json::Node& attributes, Model& model);

// Parameters as a Writer takes them, and back.
std::vector<std::array<std::string_view, 2>> AsPairs(const Parameters& parameters);
Parameters ReadParameters(const json::Node& list);

}  // namespace graft
