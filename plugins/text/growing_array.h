#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include "graft/detail/memory_shares.h"

namespace graft::text {

// An array of unknown final size. Unlike a vector it grows by remapping, with no copy, and leaves
// new items untouched for the threads that fill them.
template <class T>
class GrowingArray {
 public:
  GrowingArray() {
    Adopt(mmap(nullptr, kPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), kPage);
    madvise(data_, bytes_, MADV_HUGEPAGE);
  }
  GrowingArray(const GrowingArray&) = delete;
  GrowingArray& operator=(const GrowingArray&) = delete;
  ~GrowingArray() { munmap(data_, bytes_); }

  void Resize(int64_t size) {
    if (const size_t needed = size * sizeof(T); needed > bytes_) {
      const size_t bytes = std::min(std::bit_ceil(needed), (needed / kMostSpare + 1) * kMostSpare);
      Adopt(mremap(data_, bytes_, bytes, MREMAP_MAYMOVE), bytes);
    }
    size_ = size;
  }

  T* data() const { return data_; }
  int64_t size() const { return size_; }
  std::span<T> items() const { return std::span(data_, size_); }

 private:
  static constexpr size_t kPage = 4096;
  static constexpr size_t kMostSpare = 256 << 20;

  void Adopt(void* mapping, size_t bytes) {
    if (mapping == MAP_FAILED) FailForHostMemory(static_cast<int64_t>(bytes - bytes_));
    data_ = static_cast<T*>(mapping);
    bytes_ = bytes;
  }

  T* data_ = nullptr;
  int64_t size_ = 0;
  size_t bytes_ = 0;
};

}  // namespace graft::text
