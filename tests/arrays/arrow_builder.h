// Makes the structs of Arrow's C data interface, as a producer would.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "graft/abi/arrow.h"
#include "graft/arrays.h"

namespace graft::test {

// An array and its type, which own their buffers.
struct ArrowNode {
  std::string format;
  int64_t length = 0;
  std::vector<std::string> buffers = {""};  // the first is the validity; an empty one is null
  std::vector<ArrowNode> children = {};
  std::vector<ArrowNode> dictionary = {};  // one, or none
  std::string name = {};
  int64_t offset = 0;
};

template <class T>
std::string BytesOf(const std::vector<T>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

// A row that has no value is null, and holds rubbish.
template <class T>
ArrowNode ArrowNumbers(const std::string& format, const std::vector<std::optional<T>>& rows) {
  std::string validity((rows.size() + 7) / 8, '\0');
  std::vector<T> values;
  for (const std::optional<T>& row : rows) {
    if (row) validity[values.size() / 8] |= static_cast<char>(1 << values.size() % 8);
    values.push_back(row.value_or(T{99}));
  }
  return {format, std::ssize(rows), {validity, BytesOf(values)}};
}

template <class Offset = int32_t>
ArrowNode ArrowStrings(const std::vector<std::optional<std::string>>& rows) {
  std::string text;
  std::vector<std::optional<Offset>> present;
  std::vector<Offset> offsets{0};
  for (const std::optional<std::string>& row : rows) {
    text += row.value_or("rubbish");
    offsets.push_back(static_cast<Offset>(text.size()));
    present.push_back(row ? std::optional<Offset>(0) : std::nullopt);
  }
  return {sizeof(Offset) == 4 ? "u" : "U",
          std::ssize(rows),
          {ArrowNumbers("", present).buffers[0], BytesOf(offsets), text}};
}

inline ArrowNode ArrowDictionary(ArrowNode indices, const ArrowNode& entries) {
  indices.dictionary = {entries};
  return indices;
}

inline ArrowNode ArrowBatch(std::vector<ArrowNode> columns, const std::vector<std::string>& names) {
  for (size_t at = 0; at < names.size(); ++at) columns[at].name = names[at];
  return {"+s", columns[0].length, {""}, columns};
}

// It must outlive what it exports.
class ArrowProducer {
 public:
  std::vector<Array> Export(const ArrowNode& node) {
    Exported& root = Add(nodes_.emplace_back(node));
    root.schema.private_data = root.array.private_data = this;
    root.schema.release = Release<ArrowSchema>;
    root.array.release = Release<ArrowArray>;
    unreleased += 2;
    return Array::FromArrow(&root.schema, &root.array);
  }

  int unreleased = 0;  // structs

 private:
  struct Exported {
    ArrowSchema schema{};
    ArrowArray array{};
    std::vector<const void*> buffers;
    std::vector<ArrowSchema*> schemas;
    std::vector<ArrowArray*> arrays;
  };

  template <class Struct>
  static void Release(Struct* released) {
    --static_cast<ArrowProducer*>(released->private_data)->unreleased;
    released->release = nullptr;
  }

  Exported& Add(const ArrowNode& node) {
    Exported& own = exported_.emplace_back();
    for (const std::string& buffer : node.buffers) {
      own.buffers.push_back(buffer.empty() ? nullptr : buffer.data());
    }
    for (const ArrowNode& child : node.children) {
      Exported& added = Add(child);
      own.schemas.push_back(&added.schema);
      own.arrays.push_back(&added.array);
    }
    own.schema.format = node.format.c_str();
    own.schema.name = node.name.c_str();
    own.schema.n_children = own.array.n_children = std::ssize(node.children);
    own.schema.children = own.schemas.data();
    own.array.children = own.arrays.data();
    own.array.length = node.length;
    own.array.null_count = -1;  // not counted
    own.array.offset = node.offset;
    own.array.n_buffers = std::ssize(own.buffers);
    own.array.buffers = own.buffers.data();
    for (const ArrowNode& entries : node.dictionary) {
      Exported& added = Add(entries);
      own.schema.dictionary = &added.schema;
      own.array.dictionary = &added.array;
    }
    return own;
  }

  std::deque<ArrowNode> nodes_;
  std::deque<Exported> exported_;
};

}  // namespace graft::test
