#pragma once

#include <cstdlib>
#include <cstring>
#include <mutex>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "graft/context.h"
#include "graft/device.h"
#include "vault/vault.h"

namespace graft::vault {

// VAULT_FAULT makes it a broken device: "busy" cannot open the first, "flip" corrupts what it
// copies out, and "crash" aborts there.
class VaultDevice final : public Device {
 public:
  static constexpr bool kHostMemory = false;

  explicit VaultDevice(Context /*context*/) {
    if (const char* fault = std::getenv("VAULT_FAULT")) fault_ = fault;
  }

  std::vector<std::string> List() override { return {"the first vault", "the second vault"}; }

  void* Open(int32_t ordinal, void* stream) override {
    if (fault_ == "busy" && ordinal == 0) throw Error("it is busy");
    if (stream != nullptr) stream_ = static_cast<Stream*>(stream);
    return stream_;
  }

  void* Allocate(int64_t bytes, int32_t memory) override {
    void* pointer = ::operator new(bytes, kAlignment);
    std::memset(pointer, 0xA5, bytes);  // as nothing may count on zeros
    if (memory == GRAFT_PINNED_MEMORY) return pointer;
    ++stream_->allocations;
    return Turn(pointer);
  }

  void Release(void* pointer, int32_t memory) noexcept override {
    if (memory == GRAFT_PINNED_MEMORY) Wait();
    ::operator delete(memory == GRAFT_PINNED_MEMORY ? pointer : Turn(pointer), kAlignment);
  }

  void Copy(void* to, const void* from, int64_t bytes) override {
    ++stream_->copies;
    const auto* source = static_cast<const char*>(IsLocked(from) ? Turn(from) : from);
    if (IsLocked(to)) {
      std::memcpy(Turn(to), source, bytes);
      return;
    }
    stream_->bytes_to_host += bytes;
    if (fault_ == "crash") std::abort();
    const std::scoped_lock lock(mutex_);
    std::string& copy = queued_.emplace_back(to, std::string(source, bytes)).second;
    // Offsets start with zeros. One that was wrong would cause a crash or a hang.
    if (fault_ == "flip" && bytes > 1000 && copy[3] != 0) copy[1] ^= 1;
  }

  void Wait() noexcept override {
    const std::scoped_lock lock(mutex_);
    for (const auto& [to, bytes] : queued_) std::memcpy(to, bytes.data(), bytes.size());
    queued_.clear();
  }

 private:
  static constexpr std::align_val_t kAlignment{64};

  std::string fault_;
  Stream own_stream_;
  Stream* stream_ = &own_stream_;
  std::mutex mutex_;
  std::vector<std::pair<void*, std::string>> queued_;
};

}  // namespace graft::vault
