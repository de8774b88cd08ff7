#include "interfaces.h"

#include <algorithm>
#include <array>
#include <bit>

#include "boundary.h"
#include "graft/internal/array_access.h"
#include "interface_memo.h"

namespace graft::xgboost {
namespace {

struct Integer {
  Element element;
  bool is_signed;
  int64_t bytes;
};

// In the order of XGBoost's numbers for them.
constexpr int32_t kFirstType = 9;
constexpr std::array<Integer, 8> kIntegers{{{Element::kInt8, true, 1},
                                            {Element::kUint8, false, 1},
                                            {Element::kInt16, true, 2},
                                            {Element::kUint16, false, 2},
                                            {Element::kInt32, true, 4},
                                            {Element::kUint32, false, 4},
                                            {Element::kInt64, true, 8},
                                            {Element::kUint64, false, 8}}};

const Integer* FindInteger(Element element) {
  const auto* found = std::ranges::find(kIntegers, element, &Integer::element);
  return found == kIntegers.end() ? nullptr : found;
}

const Integer& RequireInteger(Element element) {
  const Integer* found = FindInteger(element);
  if (found == nullptr) Fail("expected an array of integers");
  return *found;
}

}  // namespace

Array ArrayAt(const char* json, std::string_view what, std::string_view kind) {
  thread_local InterfaceMemo memo;
  const std::string_view text = &At(json, what);
  return About(
      what, [&] { return kind == kOnHost ? memo.Read(text) : Array::FromInterface(text, kind); });
}

Array ArrayAnywhere(const char* json, std::string_view what, bool gpu_in_use) {
  const json::Document document(TextAt(json, what), std::string(what));
  if (document.root().Find("stream")) return ArrayAt(json, what, kOnGpu);
  if (gpu_in_use) {
    Array array = ArrayAt(json, what, kOnGpu);
    if (Guard([&] { DeviceOf({&array, 1}); }).code == GRAFT_OK) return array;
  }
  return ArrayAt(json, what, kOnHost);
}

Array AsRows(Array array, int64_t rows) {
  if (array.columns != 1 || rows == 0 || array.rows <= rows || array.rows % rows != 0) return array;
  array.columns = array.rows / rows;
  array.rows = rows;
  array.column_stride = array.row_stride;
  array.row_stride *= array.columns;
  return array;
}

// A GPU's array can be had only as floats. Those hold any byte, but not any integer.
std::vector<int64_t> IntegersOf(const Array& array) {
  const Integer& type = RequireInteger(array.element);
  if (array.columns != 1 || array.validity != nullptr) Fail("expected a list with no mask");
  Array bytes = array;
  bytes.element = Element::kUint8;
  bytes.columns = type.bytes;
  bytes.column_stride = 1;
  const std::vector<float> fetched = array.kind == kOnHost ? std::vector<float>() : FloatsOf(bytes);
  const auto byte = [&](int64_t row, int64_t at) {
    if (!fetched.empty()) return static_cast<uint8_t>(fetched[at * array.rows + row]);
    return static_cast<const uint8_t*>(array.data)[row * array.row_stride + at];
  };

  std::vector<int64_t> integers(array.rows);
  const int64_t spare = 64 - 8 * type.bytes;
  for (int64_t row = 0; row < array.rows; ++row) {
    uint64_t bits = 0;
    for (int64_t at = 0; at < type.bytes; ++at) {
      bits = bits << 8 | byte(row, array.big_endian ? at : type.bytes - 1 - at);
    }
    integers[row] = type.is_signed ? static_cast<int64_t>(bits << spare) >> spare : bits;
  }
  return integers;
}

Array Copied(const Array& array) {
  if (array.empty()) return {};
  if (array.columns == 1 && FindInteger(array.element) != nullptr) {
    return Owned(IntegersOf(array));
  }
  Array copy = Owned(FloatsOf(array), array.columns);
  copy.row_stride = sizeof(float);
  copy.column_stride = array.rows * copy.row_stride;
  return copy;
}

std::string InterfaceOf(const Array& array) {
  const Integer* integer = FindInteger(array.element);
  const std::string type =
      integer == nullptr ? "f4"
                         : fmt::format("{}{}", integer->is_signed ? 'i' : 'u', integer->bytes);
  const auto list = [&](int64_t down, int64_t across) {
    return array.columns == 1 ? fmt::format("[{}]", down) : fmt::format("[{},{}]", down, across);
  };
  return fmt::format(R"({{"data":[{},true],"shape":{},"strides":{},"typestr":"<{}","version":3}})",
                     std::bit_cast<uintptr_t>(array.data), list(array.rows, array.columns),
                     list(array.row_stride, array.column_stride), type);
}

Element IntegerElement(int32_t type) { return kIntegers.at(type - kFirstType).element; }

int32_t IntegerType(Element element) {
  return kFirstType + static_cast<int32_t>(&RequireInteger(element) - kIntegers.data());
}

}  // namespace graft::xgboost
