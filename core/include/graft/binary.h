// The binary form of a matrix, which docs/binary-matrix.md describes. Dataset::Read opens it, by
// the extension ".graft" or the format "graft".
#pragma once

#include <filesystem>
#include <string_view>

#include "graft/dataset.h"
#include "graft/host.h"

namespace graft {

// Writes the features, a page at a time, and all that is known of the rows and columns. If it
// fails, `path` stays as it was. Features in a GPU's memory need its `device`, as in "cuda:0".
GRAFT_API void Save(const Dataset& data, const std::filesystem::path& path,
                    std::string_view device = {}, const Host& host = {});

}  // namespace graft
