#include "model/json_reader.h"

#include <rapidjson/error/en.h>
#include <rapidjson/writer.h>

#include <charconv>
#include <concepts>

#include "model/ubjson.h"

namespace graft::json {
namespace {

// Numbers stay as text, because a float read by way of a double can land on its neighbour.
constexpr unsigned kFlags = rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseNanAndInfFlag |
                            rapidjson::kParseInsituFlag | rapidjson::kParseValidateEncodingFlag;

// RapidJSON reads to the end of a UTF-8 sequence, even one that the end of the text cuts short.
constexpr size_t kPadding = 4;

std::string_view Text(const DomValue& value) {
  return {value.GetString(), value.GetStringLength()};
}

template <class T>
bool ParseNumber(const DomValue& value, T& number) {
  if (value.IsNumber()) {  // from UBJSON
    if constexpr (std::integral<T>) {
      if (!value.IsInt64() || !std::in_range<T>(value.GetInt64())) return false;
      number = static_cast<T>(value.GetInt64());
    } else {
      number = static_cast<T>(value.GetDouble());
    }
    return true;
  }
  if (!value.IsString()) return false;
  const std::string_view text = Text(value);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

}  // namespace

DomValue::ConstObject Node::Object() const {
  if (!value_->IsObject()) Reject("expected an object");
  return value_->GetObject();
}

DomValue::ConstArray Node::Array() const {
  if (!value_->IsArray()) Reject("expected an array");
  return value_->GetArray();
}

std::string Node::PathOf(std::string_view key) const {
  return path_.empty() ? std::string(key) : (path_ + '.').append(key);
}

std::optional<Node> Node::Find(std::string_view key) const {
  const auto object = Object();
  const auto found = object.FindMember(DomValue(rapidjson::StringRef(key.data(), key.size())));
  if (found == object.MemberEnd()) return std::nullopt;
  return Node(found->value, PathOf(key));
}

Node Node::operator[](std::string_view key) const {
  std::optional<Node> found = Find(key);
  if (!found) Reject("\"{}\" is missing", key);
  return *std::move(found);
}

std::vector<std::pair<std::string, Node>> Node::Members() const {
  std::vector<std::pair<std::string, Node>> members;
  for (const auto& [name, value] : Object()) {
    members.emplace_back(Text(name), Node(value, PathOf(Text(name))));
  }
  return members;
}

std::vector<Node> Node::Items() const {
  std::vector<Node> items;
  items.reserve(Array().Size());
  for (const DomValue& item : Array()) {
    items.emplace_back(item, path_ + '[' + std::to_string(items.size()) + ']');
  }
  return items;
}

std::string Node::Json() const {
  TextBuffer buffer;
  rapidjson::Writer<TextBuffer, rapidjson::UTF8<>, rapidjson::UTF8<>, Heap,
                    rapidjson::kWriteNanAndInfFlag>
      writer(buffer);
  value_->Accept(writer);
  return {buffer.GetString(), buffer.GetSize()};
}

bool Node::Flag() const { return value_->IsBool() ? value_->GetBool() : Integer(0, 1) == 1; }

std::string Node::String() const {
  if (!value_->IsString()) Reject("expected a string");
  return std::string(Text(*value_));
}

std::vector<std::string> Node::Strings() const {
  std::vector<std::string> strings;
  for (const DomValue& item : Array()) {
    if (!item.IsString()) Reject("item {} is not a string", strings.size());
    strings.emplace_back(Text(item));
  }
  return strings;
}

int64_t Node::Integer(int64_t least, int64_t most) const {
  int64_t number = 0;
  if (!ParseNumber(*value_, number) || number < least || number > most) {
    Reject("expected a whole number from {} to {}", least, most);
  }
  return number;
}

template <class T>
std::vector<T> Node::Numbers() const {
  const auto items = Array();
  std::vector<T> numbers(items.Size());
  for (rapidjson::SizeType i = 0; i < items.Size(); ++i) {
    if (!ParseNumber(items[i], numbers[i])) {
      Reject("item {} is not a {}-bit {}", i, 8 * sizeof(T),
             std::integral<T> ? "integer" : "float");
    }
  }
  return numbers;
}

template std::vector<float> Node::Numbers() const;
template std::vector<double> Node::Numbers() const;
template std::vector<int32_t> Node::Numbers() const;
template std::vector<int64_t> Node::Numbers() const;

Document::Document(std::string_view text, std::string path) : path_(std::move(path)) {
  if (IsUbjson(text)) {
    About(path_, [&] { ParseUbjson(text, document_); });
    return;
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);  // as Windows' editors save it
  text_.reserve(text.size() + kPadding);
  text_.append(text).append(kPadding, '\0');
  rapidjson::InsituStringStream stream(text_.data());
  rapidjson::GenericReader<rapidjson::UTF8<>, rapidjson::UTF8<>, Heap> reader;
  About(path_, [&] {
    document_.Build([&](Dom& out) { return !reader.Parse<kFlags>(stream, out).IsError(); });
  });
  if (!reader.HasParseError()) return;

  const std::string place = path_.empty() ? "" : path_ + ": ";
  if (text.empty()) Fail("{}it is empty, where JSON was expected", place);
  if (reader.GetErrorOffset() >= text.size()) {
    Fail("{}the JSON stops short, after {} bytes", place, text.size());
  }
  Fail("{}invalid JSON at byte {}: {}", place, reader.GetErrorOffset(),
       rapidjson::GetParseError_En(reader.GetParseErrorCode()));
}

std::vector<float> ParseFloats(std::string_view text, std::string path) {
  const Document list(text.starts_with('[') ? text : fmt::format("[{}]", text), std::move(path));
  return list.root().Numbers<float>();
}

}  // namespace graft::json
