// Values as bytes, for the ranks of one job: the same build, on machines of one byte order.
//
// It takes plain structs, strings, vectors and tuples, and any type for which Members(value) gives
// a tuple of references.
#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "graft/base.h"

namespace graft::wire {

// Calls bytes(pointer, count) for each run of bytes in `value`. A list is resized after its length.
template <class T, class Bytes>
void Visit(T& value, const Bytes& bytes) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    bytes(&value, sizeof value);
  } else if constexpr (requires { value.resize(0); }) {
    size_t length = value.size();
    bytes(&length, sizeof length);
    value.resize(length);
    if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
      if (length > 0) bytes(value.data(), length * sizeof value[0]);
    } else {
      for (auto& item : value) Visit(item, bytes);
    }
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    std::apply([&](auto&... items) { (Visit(items, bytes), ...); }, value);
  } else {
    std::apply([&](auto&... items) { (Visit(items, bytes), ...); }, Members(value));
  }
}

template <class T>
std::string Pack(T value) {
  std::string packed;
  Visit(value, [&](const void* from, size_t count) {
    packed.append(static_cast<const char*>(from), count);
  });
  return packed;
}

// No bytes give T{}.
template <class T>
T Unpack(std::string_view packed) {
  T value{};
  if (packed.empty()) return value;
  Visit(value, [&](void* to, size_t count) {
    if (count > packed.size()) throw Error("the ranks are out of step: a message is too short");
    std::memcpy(to, packed.data(), count);
    packed.remove_prefix(count);
  });
  return value;
}

}  // namespace graft::wire
