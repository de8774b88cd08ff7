#include "model/columns_json.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>

#include "fail.h"

namespace graft {
namespace {

// A list that says nothing of any column is left empty, so a wide sparse model stays small.
std::span<const Column> AllOrNone(std::span<const Column> columns, bool (*says)(const Column&)) {
  return std::ranges::any_of(columns, says) ? columns : std::span<const Column>();
}

void ExpectAllOrNone(const json::Node& list, int64_t items, int64_t columns) {
  if (items != 0 && items != columns) list.Reject("{} items for {} columns", items, columns);
}

std::vector<std::string> ReadList(const json::Node& learner, const char* key, int64_t columns) {
  const std::optional<json::Node> list = learner.Find(key);
  if (!list) return {};
  std::vector<std::string> items = list->Strings();
  ExpectAllOrNone(*list, std::ssize(items), columns);
  return items;
}

// XGBoost bisects in this order, and compares bytes as signed: "é" comes before "a".
std::vector<int32_t> SearchOrder(const std::vector<std::string>& categories) {
  std::vector<int32_t> order(categories.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](int32_t a, int32_t b) {
    return std::ranges::lexicographical_compare(categories[a], categories[b], std::less<int8_t>());
  });
  return order;
}

// The names' bytes end to end, and where each name starts.
void WriteDictionary(json::Writer& out, const std::vector<std::string>& categories) {
  out.ArrayMember("offsets", [&] {
    size_t offset = 0;
    if (!categories.empty()) out.Value(offset);
    for (const std::string& name : categories) out.Value(offset += name.size());
  });
  out.ArrayMember("values", [&] {
    for (const std::string& name : categories) {
      for (const char byte : name) out.Value(static_cast<int8_t>(byte));
    }
  });
}

std::vector<std::string> ReadDictionary(const json::Node& in) {
  if (in.Find("type")) {
    Fail("dictionaries of integer categories are not supported yet (train on strings or codes)");
  }
  std::string bytes;
  for (const int32_t byte : in["values"].Numbers<int32_t>()) {
    if (byte < INT8_MIN || byte > UINT8_MAX) in["values"].Reject("{} is not a byte", byte);
    bytes.push_back(static_cast<char>(byte));
  }
  std::vector<int64_t> offsets = in["offsets"].Numbers<int64_t>();
  if (offsets.empty()) offsets = {0};
  if (offsets.front() != 0 || offsets.back() != std::ssize(bytes) ||
      !std::ranges::is_sorted(offsets)) {
    in["offsets"].Reject("expected numbers that rise from 0 to {}", bytes.size());
  }
  std::vector<std::string> categories;
  for (size_t i = 1; i < offsets.size(); ++i) {
    categories.push_back(bytes.substr(offsets[i - 1], offsets[i] - offsets[i - 1]));
  }
  return categories;
}

}  // namespace

void WriteNamesAndTypes(json::Writer& out, std::span<const Column> columns) {
  const auto named = AllOrNone(columns, [](const Column& c) { return !c.name.empty(); });
  const auto typed = AllOrNone(columns, [](const Column& c) { return c.categorical; });
  out.ArrayMember("feature_names", [&] {
    for (const Column& column : named) out.Value(column.name);
  });
  out.ArrayMember("feature_types", [&] {
    for (const Column& column : typed) out.Value(column.categorical ? "c" : "float");
  });
}

std::vector<Column> ReadNamesAndTypes(const json::Node& learner, int64_t count) {
  const std::vector<std::string> names = ReadList(learner, "feature_names", count);
  const std::vector<std::string> types = ReadList(learner, "feature_types", count);
  std::vector<Column> columns(count);
  for (size_t i = 0; i < names.size(); ++i) columns[i].name = names[i];
  for (size_t i = 0; i < types.size(); ++i) columns[i].categorical = types[i] == "c";
  return columns;
}

void WriteDictionaries(json::Writer& out, std::span<const Column> columns) {
  const auto listed = AllOrNone(columns, [](const Column& c) { return !c.categories.empty(); });
  out.ArrayMember("enc", [&] {
    for (const Column& column : listed) out.Value([&] { WriteDictionary(out, column.categories); });
  });
  out.ArrayMember("feature_segments", [&] {
    size_t offset = 0;
    if (!listed.empty()) out.Value(offset);
    for (const Column& column : listed) out.Value(offset += column.categories.size());
  });
  out.ArrayMember("sorted_idx", [&] {
    for (const Column& column : listed) {
      for (const int32_t code : SearchOrder(column.categories)) out.Value(code);
    }
  });
}

void ReadDictionaries(const json::Node& cats, std::span<Column> columns) {
  const json::Node list = cats["enc"];
  const std::vector<json::Node> dictionaries = list.Items();
  ExpectAllOrNone(list, std::ssize(dictionaries), std::ssize(columns));
  for (size_t i = 0; i < dictionaries.size(); ++i) {
    columns[i].categories = ReadDictionary(dictionaries[i]);
  }
}

}  // namespace graft
