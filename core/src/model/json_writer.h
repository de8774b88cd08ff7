// Writes strict JSON of the kind that XGBoost reads: raw UTF-8, and no float like an integer.
#pragma once

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <concepts>
#include <cstdint>
#include <ranges>
#include <string>
#include <string_view>

namespace graft::json {

// The number itself if it is finite. An infinity becomes the nearest float, and NaN zero.
float Finite(float number);

// A value is a string, a float, an integer, a range of values, or a function that writes the
// members of an object:
//
//   out.Member("tree", [&] { out.Member("left", std::vector{1, -1, -1}); });
class Writer {
 public:
  // Throws if the text is not UTF-8.
  void Value(std::string_view text);
  // The shortest text that reads back as Finite(number).
  void Value(float number);
  void Value(std::integral auto number) { writer_.Int64(static_cast<int64_t>(number)); }

  void Value(const std::invocable auto& write_members) {
    writer_.StartObject();
    write_members();
    writer_.EndObject();
  }

  template <std::ranges::range Range>
    requires(!std::convertible_to<Range, std::string_view>)
  void Value(const Range& items) {
    Array([&] {
      for (const auto& item : items) Value(item);
    });
  }

  void Member(std::string_view key, const auto& value) {
    Value(key);
    Value(value);
  }

  void Array(const std::invocable auto& write_items) {
    writer_.StartArray();
    write_items();
    writer_.EndArray();
  }

  void ArrayMember(std::string_view key, const std::invocable auto& write_items) {
    Value(key);
    Array(write_items);
  }

  std::string text() const { return {buffer_.GetString(), buffer_.GetSize()}; }

 private:
  rapidjson::StringBuffer buffer_;
  rapidjson::Writer<rapidjson::StringBuffer> writer_{buffer_};
};

// One value as a document of its own.
std::string ToText(const auto& value) {
  Writer out;
  out.Value(value);
  return out.text();
}

}  // namespace graft::json
