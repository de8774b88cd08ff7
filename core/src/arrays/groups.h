// Groups as sizes, and as the query ids that a matrix keeps.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graft/view.h"

namespace graft {

struct Groups {
  std::vector<int64_t> of_row;  // each row's, counting from 0
  int64_t count = 0;            // empty ones included
};

// Throws unless the sizes add up to the rows.
Groups GroupsOfSizes(std::span<const int64_t> sizes, int64_t rows);

// Numbered in the order of their first rows.
Groups GroupsOfIds(View<const int64_t> ids);

}  // namespace graft
