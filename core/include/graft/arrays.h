// Other libraries' arrays, where they lie: as features, and as labels and other fields.
//
//   const Dataset data = With(FromDense(Array::FromInterface(x_json)),
//                             {{"label", Array::Of(y.data(), rows)}});
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "graft/abi/arrays.h"
#include "graft/dataset.h"

struct ArrowArray;  // graft/abi/arrow.h declares these two, for a host that has no Arrow headers
struct ArrowSchema;
struct DLManagedTensor;

namespace graft {

enum class Element : int32_t {
  kBit = GRAFT_ELEMENT_BIT,
  kBool = GRAFT_ELEMENT_BOOL,
  kInt8 = GRAFT_ELEMENT_INT8,
  kInt16 = GRAFT_ELEMENT_INT16,
  kInt32 = GRAFT_ELEMENT_INT32,
  kInt64 = GRAFT_ELEMENT_INT64,
  kUint8 = GRAFT_ELEMENT_UINT8,
  kUint16 = GRAFT_ELEMENT_UINT16,
  kUint32 = GRAFT_ELEMENT_UINT32,
  kUint64 = GRAFT_ELEMENT_UINT64,
  kFloat16 = GRAFT_ELEMENT_FLOAT16,
  kBfloat16 = GRAFT_ELEMENT_BFLOAT16,
  kFloat32 = GRAFT_ELEMENT_FLOAT32,
  kFloat64 = GRAFT_ELEMENT_FLOAT64,
};

template <class T>
  requires(std::integral<T> || std::same_as<T, float> || std::same_as<T, double>)
constexpr Element ElementOf() {
  if (std::same_as<T, bool>) return Element::kBool;
  if (std::floating_point<T>) return sizeof(T) == 4 ? Element::kFloat32 : Element::kFloat64;
  const int32_t narrowest = std::is_signed_v<T> ? GRAFT_ELEMENT_INT8 : GRAFT_ELEMENT_UINT8;
  return Element{narrowest + std::countr_zero(sizeof(T))};
}

// Describes an array, and does not copy it. One of a single dimension is a column.
struct GRAFT_API Array {
  const void* data = nullptr;
  Element element = Element::kFloat32;
  int64_t rows = 0;
  int64_t columns = 1;
  int64_t row_stride = 0;  // in bytes, like the next; either may be zero or negative
  int64_t column_stride = 0;
  bool big_endian = false;

  std::string kind = "cpu";             // of device; "gpu" is whichever kind knows the pointer
  std::optional<int32_t> ordinal = {};  // of a GPU; by default, found from the pointer
  uintptr_t stream = GRAFT_NO_STREAM;   // on which work that fills the array may still be queued

  // The next three are for arrays of one column.
  const uint8_t* validity = nullptr;  // a zero bit where an element is missing
  int64_t first_bit = 0;              // that of row 0, in `validity` and in data of bits
  // If set, the elements index these, and a negative one or an empty word is missing. The words
  // that occur become categories or classes in byte order, as a file's do.
  std::shared_ptr<const std::vector<std::string>> words = {};

  std::string name = {};
  std::shared_ptr<const void> owner = {};  // held for as long as the memory may be read

  // Row-major.
  template <class T>
  static Array Of(const T* data, int64_t rows, int64_t columns = 1) {
    return {data, ElementOf<T>(), rows, columns, columns * int64_t{sizeof(T)}, sizeof(T)};
  }

  // From the JSON of an __array_interface__, or for any other kind, a __cuda_array_interface__.
  static Array FromInterface(std::string_view json, std::string_view kind = "cpu");

  // These two take ownership, even if they throw.
  static Array FromDlpack(DLManagedTensor* tensor);
  // Gives the columns of a record batch or a struct array, and for any other array, itself.
  static std::vector<Array> FromArrow(ArrowSchema* schema, ArrowArray* array);

  // Copies them, as indices and `words`.
  static Array FromStrings(std::span<const std::string_view> strings);

  bool empty() const { return rows == 0 || columns == 0; }
};

struct ArrayOptions {
  // Stands for missing, as NaN and nulls always do. Its type holds any double or 64-bit integer.
  long double missing = std::numeric_limits<long double>::quiet_NaN();
  // By default, as the arrays' names and words say. Where a column is given categories, its
  // array's words take those codes, and any other words come after. With no words, it holds codes.
  std::vector<Column> columns = {};
  // Converts all the values at once, and lets go of the arrays. Otherwise they must stay as they
  // are while the Dataset lives: float32 is read in place, and the rest converted a page at a time.
  bool copy = false;
  int64_t page_bytes = 0;  // about the size of such a page; by default, to suit the device
};

// The work is done on the device that holds the arrays, and the data stays there.
GRAFT_API Dataset FromDense(const Array& values, const ArrayOptions& options = {},
                            const Host& host = {});
GRAFT_API Dataset FromColumns(std::span<const Array> columns, const ArrayOptions& options = {},
                              const Host& host = {});
// Indices may come in any order, but not twice.
GRAFT_API Dataset FromCsr(const Array& offsets, const Array& indices, const Array& values,
                          int64_t columns, const ArrayOptions& options = {}, const Host& host = {});
GRAFT_API Dataset FromCsc(const Array& offsets, const Array& indices, const Array& values,
                          int64_t rows, const ArrayOptions& options = {}, const Host& host = {});

// An array, its columns, or strings. If it is empty, the field is cleared.
using Field = std::variant<Array, std::vector<Array>, std::vector<std::string>>;
// By XGBoost's names: label, weight, base_margin, label_lower_bound, label_upper_bound, group, qid,
// feature_weights, feature_name and feature_type.
using Fields = std::map<std::string, Field>;

// The same features, not copied, with these fields changed. The fields are copied to the host.
GRAFT_API Dataset With(const Dataset& data, const Fields& fields, const Host& host = {});

// These rows, in any order and as often as they are named, as data of their own. Of grouped data it
// takes whole groups. Features in a GPU's memory need its `device`, and are copied to the host.
GRAFT_API Dataset Take(const Dataset& data, std::vector<int64_t> rows, std::string_view device = {},
                       const Host& host = {});

// A field of floats, row by row; or nothing if it is not set, except that weights then read 1.
GRAFT_API std::vector<float> NumbersOf(const Dataset& data, std::string_view field);
// feature_name or feature_type.
GRAFT_API std::vector<std::string> StringsOf(const Dataset& data, std::string_view field);
// Where each group starts, and the end, once each has been gathered at its first row.
GRAFT_API std::vector<int64_t> GroupBoundaries(const Dataset& data);

}  // namespace graft
