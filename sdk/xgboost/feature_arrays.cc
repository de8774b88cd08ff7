#include "feature_arrays.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "graft/internal/array_access.h"
#include "interfaces.h"

namespace graft::xgboost {
namespace {

Array ArrayIn(const json::Node& node, std::string_view kind) {
  return About(node.path(), [&] { return Array::FromInterface(node.Json(), kind); });
}

Strings ReadStrings(const json::Node& names, std::string_view kind) {
  const std::vector<int64_t> offsets = IntegersOf(ArrayIn(names["offsets"], kind));
  if (offsets.empty()) return {};
  Array letters = ArrayIn(names["values"], kind);
  // cuDF gives no length for them.
  if (kind == kOnGpu && letters.rows == 0 && letters.data != nullptr) letters.rows = offsets.back();
  if (offsets[0] < 0 || offsets.back() > letters.rows || !std::ranges::is_sorted(offsets)) {
    Fail("the offsets of the names must rise, within 0 to {}", letters.rows);
  }
  const std::vector<int64_t> bytes = IntegersOf(letters);
  Strings strings;
  for (size_t at = 1; at < offsets.size(); ++at) {
    strings.emplace_back(bytes.begin() + offsets[at - 1], bytes.begin() + offsets[at]);
  }
  return strings;
}

Strings Spelled(const Array& integers) {
  Strings strings;
  for (const int64_t bits : IntegersOf(integers)) {
    strings.push_back(integers.element == Element::kUint64
                          ? std::to_string(static_cast<uint64_t>(bits))
                          : std::to_string(bits));
  }
  return strings;
}

// Whether its items are of that C++ type, and each row's lie side by side.
template <class T>
bool Holds(const Array& array, Element element) {
  const int64_t step = array.columns == 1 ? array.row_stride : array.column_stride;
  return array.element == element && !array.big_endian && array.validity == nullptr &&
         step == sizeof(T) && array.row_stride % alignof(T) == 0 &&
         std::bit_cast<uintptr_t>(array.data) % alignof(T) == 0;
}

template <class T>
std::span<const T> ListOf(const Array& array) {
  return {static_cast<const T*>(array.data), static_cast<size_t>(array.rows)};
}

}  // namespace

Features::Features(std::vector<Array> arrays, Layout layout, int64_t extent)
    : arrays_(std::move(arrays)), layout_(layout), extent_(extent), origin_{DeviceOf(arrays_)} {
  if (arrays_.empty()) Fail("there are no columns");
}

Features Features::Dense(const char* array, std::string_view kind) {
  return Features({ArrayAt(array, "array", kind)});
}

// The list may come with "ref_categories" to renumber by. A model matches categories by their
// names, so it needs no such help.
Features Features::Columnar(const char* columns, std::string_view kind) {
  const json::Document document(TextAt(columns, "columns"), "columns");
  const json::Node list = document.root().IsObject() ? document.root()["columns"] : document.root();
  std::vector<Array> arrays;
  std::vector<Column> described;
  IntegerCategories types;
  for (const json::Node& item : list.Items()) {
    const auto place = static_cast<int32_t>(described.size());
    Column& column = described.emplace_back();
    if (!item.IsList()) {
      arrays.push_back(ArrayIn(item, kind));
      continue;
    }
    const std::vector<json::Node> pair = item.Items();
    if (pair.size() != 2) item.Reject("expected the categories' names, and then the codes");
    arrays.push_back(ArrayIn(pair[1], kind));
    column.categorical = true;
    About(fmt::format("the categories of column {}", place), [&] {
      if (pair[0].Find("offsets")) {
        column.categories = ReadStrings(pair[0], kind);
      } else if (const Array integers = ArrayIn(pair[0], kind); !integers.empty()) {
        column.categories = Spelled(integers);
        types[place] = IntegerType(integers.element);
      }
    });
  }
  Features features(std::move(arrays));
  features.described_ = std::move(described);
  features.origin_.integer_categories = std::move(types);
  return features;
}

Features Features::Sparse(Layout layout, const char* offsets, const char* indices,
                          const char* values, bst_ulong extent) {
  return Features({ArrayAt(offsets, "offsets", kOnHost), ArrayAt(indices, "indices", kOnHost),
                   ArrayAt(values, "values", kOnHost)},
                  layout, CountOf(extent, layout == Layout::kCsr ? "columns" : "rows"));
}

int64_t Features::rows() const {
  if (layout_ == Layout::kColumns) return arrays_[0].rows;
  return layout_ == Layout::kCsr ? arrays_[0].rows - 1 : extent_;
}

int64_t Features::columns() const {
  if (layout_ == Layout::kColumns) return arrays_[0].columns * std::ssize(arrays_);
  return layout_ == Layout::kCsr ? extent_ : arrays_[0].rows - 1;
}

std::optional<Page> Features::FewPlainRows(std::vector<int64_t>& offsets) const {
  constexpr int64_t kFew = 64;
  const Array& values = arrays_.back();
  if (rows() < 1 || rows() > kFew || !origin_.on_host() || !described_.empty() ||
      layout_ == Layout::kCsc || !Holds<float>(values, Element::kFloat32)) {
    return std::nullopt;
  }
  if (layout_ == Layout::kColumns) {
    return DensePage({static_cast<const float*>(values.data), values.rows, values.columns,
                      values.row_stride / int64_t{sizeof(float)}, 1, GRAFT_HOST});
  }
  const Array& indices = arrays_[1];
  if (std::ranges::any_of(arrays_, [](const Array& one) { return one.columns != 1; }) ||
      !(Holds<int32_t>(indices, Element::kInt32) || Holds<int32_t>(indices, Element::kUint32))) {
    return std::nullopt;
  }
  offsets = IntegersOf(arrays_[0]);
  if (offsets.front() != 0 || offsets.back() != values.rows) return std::nullopt;
  return CsrPage(offsets, ListOf<int32_t>(indices), ListOf<float>(values));
}

Dataset Features::Make(double missing, bool copy, const Host& host) const {
  const ArrayOptions options{.missing = missing, .columns = described_, .copy = copy};
  if (layout_ == Layout::kColumns) return FromColumns(arrays_, options, host);
  const auto from = layout_ == Layout::kCsr ? FromCsr : FromCsc;
  // An extent of 0 asks for it to be counted.
  int64_t extent = extent_;
  if (extent == 0 && !arrays_[1].empty()) extent = std::ranges::max(IntegersOf(arrays_[1])) + 1;
  return from(arrays_[0], arrays_[1], arrays_[2], extent, options, host);
}

}  // namespace graft::xgboost
