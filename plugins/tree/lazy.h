#pragma once

#include <mutex>
#include <optional>

namespace graft::tree {

// A layout that the first thread to need it makes, so that loading a forest stays cheap.
template <class T>
class Lazy {
 public:
  template <class... Arguments>
  const T& Get(const Arguments&... arguments) const {
    const std::scoped_lock lock(mutex_);
    if (!value_) value_.emplace(arguments...);
    return *value_;
  }

  // No thread may be using it.
  void Reset() { value_.reset(); }

 private:
  mutable std::mutex mutex_;
  mutable std::optional<T> value_;
};

}  // namespace graft::tree
