// Reads arrays and data wherever they lie, for the Python package and XGBoost's C API.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "graft/arrays.h"

namespace graft {

// The one that holds them all, as in "cpu" or "cuda:0". Throws if there is no such device.
GRAFT_API std::string DeviceOf(std::span<const Array> arrays, const Host& host = {});

// Visits each cell that is not missing, row by row. Features in a GPU's memory need its `device`.
using CellVisitor = std::function<void(int64_t row, int32_t column, float value)>;
GRAFT_API void VisitCells(const Dataset& data, const CellVisitor& visit,
                          std::string_view device = {}, const Host& host = {});

// A copy in host memory, column by column.
GRAFT_API std::vector<float> FloatsOf(const Array& array, const Host& host = {});

}  // namespace graft
