// Training data with no layout: every cell is written out, and NaN is a missing value.
#pragma once

#include <cstdint>
#include <vector>

#include "graft/dmatrix.h"

namespace graft::oracle {

struct Table {
  std::vector<std::vector<float>> features;  // each has an item a row
  std::vector<std::vector<float>> targets;
  std::vector<float> weights = {};              // if empty, all are 1
  std::vector<Column> columns = {};             // if empty, all hold numbers
  std::vector<int64_t> queries = {};            // if any: an id a row
  std::vector<std::vector<float>> bounds = {};  // if any: the lower, and the upper

  int64_t rows() const { return std::ssize(features[0]); }
  bool categorical(size_t feature) const {
    return !columns.empty() && columns[feature].categorical;
  }
};

// One column after another.
inline std::vector<float> Joined(const std::vector<std::vector<float>>& columns) {
  std::vector<float> all;
  for (const auto& column : columns) all.insert(all.end(), column.begin(), column.end());
  return all;
}

}  // namespace graft::oracle
