// The columns: `learner.feature_names`, `learner.feature_types` and the dictionaries in `cats`.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graft/model.h"
#include "model/json_reader.h"
#include "model/json_writer.h"

namespace graft {

// Members of `learner`.
void WriteNamesAndTypes(json::Writer& out, std::span<const Column> columns);
std::vector<Column> ReadNamesAndTypes(const json::Node& learner, int64_t count);

// Members of `cats`.
void WriteDictionaries(json::Writer& out, const Model& model);
void ReadDictionaries(const json::Node& cats, Model& model);

}  // namespace graft
