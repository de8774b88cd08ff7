// An array that a context's device owns. Nothing is cleared or copied unless a call says so.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "graft/context.h"

namespace graft {

template <class T>
class Buffer {
 public:
  explicit Buffer(Context context, int64_t size = 0, int32_t memory = GRAFT_DEVICE_MEMORY)
      : data_(nullptr, Release{context, memory}) {
    Resize(size);
  }

  Buffer(Context context, std::span<const T> host) : Buffer(context) { Upload(host); }

  // The contents survive only while the size stays within the largest so far.
  void Resize(int64_t size) {
    if (size > capacity_) {
      const int64_t capacity = std::max(size, capacity_ + capacity_ / 2);
      data_.reset();
      size_ = capacity_ = 0;
      const GraftContext* c = context().abi();
      void* pointer = nullptr;
      // NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers
      Check(c->allocate(c->core, capacity * int64_t{sizeof(T)}, data_.get_deleter().memory,
                        &pointer));
      data_.reset(static_cast<T*>(pointer));
      capacity_ = capacity;
    }
    size_ = size;
  }

  void Upload(std::span<const T> host) {
    Resize(std::ssize(host));
    context().Copy(data(), host.data(), size_);
  }

  // Waits for the device.
  std::vector<T> Download() const {
    std::vector<T> host(size_);
    context().Copy(host.data(), data(), size_);
    context().Wait();
    return host;
  }

  T* data() const { return data_.get(); }
  int64_t size() const { return size_; }

 private:
  struct Release {
    Context context;
    int32_t memory;
    void operator()(T* pointer) const {
      context.abi()->release(context.abi()->core, static_cast<void*>(pointer), memory);
    }
  };

  Context context() const { return data_.get_deleter().context; }

  std::unique_ptr<T, Release> data_;
  int64_t size_ = 0;
  int64_t capacity_ = 0;
};

}  // namespace graft
