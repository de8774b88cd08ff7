// Reads the parameters that speak of columns, as Python, JSON or a person writes them. A column is
// a name, in quotes if it has punctuation, or a position from 0.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "graft/dmatrix.h"

namespace graft::tree {

// A number for each column, from "(1, 0, -1)" or "{age: 1, 4: -1}". Those that the text leaves out
// have `others`. Empty if it gives none.
std::vector<double> ReadColumnNumbers(const char* parameter, const std::string& text,
                                      std::span<const Column> columns, double others);

// From "[[0, 1], [age, sex]]".
std::vector<std::vector<int32_t>> ReadColumnSets(const char* parameter, const std::string& text,
                                                 std::span<const Column> columns);

}  // namespace graft::tree
