// Universal Binary JSON (ubjson.org). A value is a letter for its type, and then big-endian bytes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/json_memory.h"
#include "model/json_writer.h"

namespace graft::json {

// Whether the bytes open an object as UBJSON does, and JSON cannot.
bool IsUbjson(std::string_view bytes);
// Takes memory in proportion to the bytes, whatever counts they claim.
void ParseUbjson(std::string_view bytes, Dom& document);

// Every length has 64 bits, since XGBoost reads no other.
class BinaryWriter final : public Writer {
 public:
  const std::string& bytes() const { return bytes_; }

 private:
  void Key(std::string_view text) override;
  void String(std::string_view text) override;
  void Float(float number) override;
  void Integer(int64_t number) override;
  void StartObject() override { bytes_ += '{'; }
  void EndObject() override { bytes_ += '}'; }
  void StartArray() override { bytes_ += '['; }
  void StartPacked(char marker, int64_t count) override;
  void EndArray() override;

  void Number(char marker, int64_t bits);

  std::string bytes_;
  char packed_ = 0;  // the type of the packed array that is open, if one is
};

}  // namespace graft::json
