// Arrays as the C API passes them, in both directions.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "graft/arrays.h"

namespace graft::xgboost {

// The kinds of device that a call's arrays may be on. The calls for CUDA serve any vendor's GPU.
inline constexpr std::string_view kOnHost = "cpu";
inline constexpr std::string_view kOnGpu = "gpu";

Array ArrayAt(const char* json, std::string_view what, std::string_view kind);
// For a call that takes either kind. Older GPU arrays name no stream, and so look like the host's;
// a driver is asked about those only if `gpu_in_use`.
Array ArrayAnywhere(const char* json, std::string_view what, bool gpu_in_use);

// A list of `rows` times as many numbers becomes a table, row by row. Any other array stays as it
// is.
Array AsRows(Array array, int64_t rows);

// Row-major.
template <class T>
Array Owned(std::vector<T> values, int64_t columns = 1) {
  const auto kept = std::make_shared<const std::vector<T>>(std::move(values));
  Array array = Array::Of(kept->data(), std::ssize(*kept) / columns, columns);
  array.owner = kept;
  return array;
}

// Copies in host memory, of a list of integers and of any array.
std::vector<int64_t> IntegersOf(const Array& array);
Array Copied(const Array& array);

// Its __array_interface__, which is of one dimension if it has one column.
std::string InterfaceOf(const Array& array);

// What the `type` of XGBoost's integer categories stands for, and the reverse.
Element IntegerElement(int32_t type);
int32_t IntegerType(Element element);

}  // namespace graft::xgboost
