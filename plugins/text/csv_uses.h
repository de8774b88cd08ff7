// Which column of a CSV file each of a request's uses means.
#pragma once

#include <cstdint>
#include <vector>

#include "csv_layout.h"
#include "graft/dmatrix.h"

namespace graft::text {

constexpr int64_t kNoColumn = -1;

// A request that ignores every column but those it names is for a model that exists already.
inline bool IsForModel(const MatrixRequest& request) {
  return request.other_role == Role::kIgnored;
}

// For each use, its column from 0, or kNoColumn if it is optional and the file lacks it.
std::vector<int64_t> LocateUses(const CsvLayout& layout, const MatrixRequest& request);

}  // namespace graft::text
