// `learner.attributes`: the host's notes, and the parts of a Model that XGBoost has no place for.
#pragma once

#include "graft/model.h"
#include "model/json_reader.h"
#include "model/json_writer.h"

namespace graft {

void WriteAttributes(json::Writer& out, const Model& model);
// Sets `classes`, `parameters` and `attributes`, and `objective` if the file's only stands in.
void ReadAttributes(const json::Node& attributes, Model& model);

}  // namespace graft
