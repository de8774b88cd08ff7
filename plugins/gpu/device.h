// A GPU as a Device: one stream, and a pool of memory that is ordered by it.
#pragma once

#include <array>
#include <cstddef>
#include <mutex>
#include <string>
#include <vector>

#include "gpu/memory_pool.h"
#include "graft/context.h"
#include "graft/device.h"
#include "vendor.h"

namespace graft::gpu {

class GpuDevice : public Device {
 public:
  static constexpr bool kHostMemory = false;

  explicit GpuDevice(Context context) : context_(context) {}
  GpuDevice(const GpuDevice&) = delete;
  GpuDevice& operator=(const GpuDevice&) = delete;
  ~GpuDevice() override;

  std::vector<std::string> List() override;
  void* Open(int32_t ordinal, void* stream) override;
  void* Allocate(int64_t bytes, int32_t memory) override;
  void Release(void* pointer, int32_t memory) noexcept override;
  void Copy(void* to, const void* from, int64_t bytes) override;
  void Wait() override;

 private:
  // Pinned memory that the host works on while the card works on its twin.
  struct Chunk {
    void* memory = nullptr;
    GRAFT_VENDOR(Event_t) copied = nullptr;  // the card is done with it
  };

  void UploadInChunks(std::byte* to, const std::byte* from, int64_t bytes);
  void DownloadInChunks(std::byte* to, const std::byte* from, int64_t bytes);
  Chunk& ChunkAt(int64_t offset);
  void Enqueue(void* to, const void* from, int64_t bytes);

  Context context_;
  int ordinal_ = 0;
  GRAFT_VENDOR(Stream_t) stream_ = nullptr;
  bool owns_stream_ = false;
  MemoryPool pool_;
  std::mutex chunks_mutex_;
  std::array<Chunk, 2> chunks_;
};

}  // namespace graft::gpu
