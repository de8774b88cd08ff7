// The binary form of a matrix, which docs/reference/binary-matrix.md describes. Dataset::Read opens
// it, by the extension ".graft" or the format "graft".
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "graft/dataset.h"
#include "graft/host.h"

namespace graft {

// The host's own, as a model's attributes are. The command notes which columns had which roles.
using Notes = std::map<std::string, std::string>;

// Writes the features, a page at a time, and all that is known of the rows and columns. If it
// fails, `path` stays as it was. Features in a GPU's memory need its `device`, as in "cuda:0".
GRAFT_API void Save(const Dataset& data, const std::filesystem::path& path,
                    std::string_view device = {}, const Host& host = {}, const Notes& notes = {});

// Those of the file that it was read from, if it was.
GRAFT_API Notes NotesOf(const Dataset& data);

}  // namespace graft
