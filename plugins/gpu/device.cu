#include <algorithm>
#include <cstring>

#include "gpu/device.h"

namespace graft::gpu {
namespace {

constexpr int64_t kChunkBytes = 8 << 20;

std::string Mebibytes(uint64_t bytes) { return std::to_string(CeilDiv(bytes, 1 << 20)) + " MiB"; }

}  // namespace

GpuDevice::~GpuDevice() {
  if (stream_ == nullptr) return;
  VENDOR(StreamSynchronize)(stream_);
  for (const Chunk& chunk : chunks_) {
    if (chunk.memory != nullptr) ReleasePinned(chunk.memory);
    if (chunk.emptied != nullptr) VENDOR(EventDestroy)(chunk.emptied);
  }
  if (pool_ != nullptr) VENDOR(MemPoolDestroy)(pool_);
  VENDOR(StreamDestroy)(stream_);
}

std::vector<std::string> GpuDevice::List() {
  int count = 0;
  const auto status = VENDOR(GetDeviceCount)(&count);
  if (status == VENDOR(ErrorInsufficientDriver)) {
    throw Error(std::string("there is no ") + kVendor +
                " driver, or it is too old for this plugin: install one, or use device=cpu");
  }
  if (status == VENDOR(ErrorNoDevice)) {
    throw Error(std::string("the ") + kVendor + " driver finds no GPU: use device=cpu");
  }
  Check(status);
  std::vector<std::string> names;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    DeviceProperties properties{};
    Check(VENDOR(GetDeviceProperties)(&properties, ordinal));
    names.push_back(properties.name + (", " + Mebibytes(properties.totalGlobalMem)));
  }
  return names;
}

void* GpuDevice::Open(int32_t ordinal) {
  ordinal_ = ordinal;
  Check(VENDOR(SetDevice)(ordinal));
  Check(VENDOR(StreamCreate)(&stream_));  // It waits for the default stream, where hosts work.
  VENDOR(MemPoolProps) properties{};
  properties.allocType = VENDOR(MemAllocationTypePinned);
  properties.location.type = VENDOR(MemLocationTypeDevice);
  properties.location.id = ordinal;
  Check(VENDOR(MemPoolCreate)(&pool_, &properties));
  uint64_t kept_bytes = 64 << 20;  // Past this, free memory goes back to the driver at each wait.
  Check(VENDOR(MemPoolSetAttribute)(pool_, VENDOR(MemPoolAttrReleaseThreshold), &kept_bytes));
  return stream_;
}

void* GpuDevice::Allocate(int64_t bytes, int32_t memory) {
  Check(VENDOR(SetDevice)(ordinal_));
  void* pointer = nullptr;
  const bool pinned = memory == GRAFT_PINNED_MEMORY;
  const auto status = pinned ? AllocatePinned(&pointer, bytes)
                             : VENDOR(MallocFromPoolAsync)(&pointer, bytes, pool_, stream_);
  if (status == VENDOR(ErrorMemoryAllocation)) {
    VENDOR(GetLastError)();
    throw Error(std::string("out of ") + (pinned ? "pinned host" : "GPU") +
                " memory: " + Mebibytes(bytes) + " more were needed");
  }
  Check(status);
  return pointer;
}

void GpuDevice::Release(void* pointer, int32_t memory) noexcept {
  VENDOR(SetDevice)(ordinal_);
  if (memory == GRAFT_PINNED_MEMORY) {
    VENDOR(StreamSynchronize)(stream_);
    ReleasePinned(pointer);
  } else {
    VENDOR(FreeAsync)(pointer, stream_);
  }
}

void GpuDevice::Copy(void* to, const void* from, int64_t bytes) {
  Check(VENDOR(SetDevice)(ordinal_));
  if (bytes >= 8 * kChunkBytes && IsPageable(from) && !IsPageable(to)) {
    UploadInChunks(static_cast<std::byte*>(to), static_cast<const std::byte*>(from), bytes);
  } else {
    Check(VENDOR(MemcpyAsync)(to, from, bytes, VENDOR(MemcpyDefault), stream_));
  }
}

// The driver would copy pageable memory on one thread, which cannot keep the bus full.
void GpuDevice::UploadInChunks(std::byte* to, const std::byte* from, int64_t bytes) {
  const std::scoped_lock lock(chunks_mutex_);
  for (int64_t done = 0; done < bytes; done += kChunkBytes) {
    Chunk& chunk = chunks_[done / kChunkBytes % 2];
    if (chunk.memory == nullptr) chunk.memory = Allocate(kChunkBytes, GRAFT_PINNED_MEMORY);
    if (chunk.emptied == nullptr) {
      Check(VENDOR(EventCreateWithFlags)(&chunk.emptied, VENDOR(EventDisableTiming)));
    }
    Check(VENDOR(EventSynchronize)(chunk.emptied));
    const int64_t size = std::min(kChunkBytes, bytes - done);
    context_.ParallelBlocks(size, kChunkBytes / 16, [&](int64_t begin, int64_t end, int) {
      std::memcpy(static_cast<std::byte*>(chunk.memory) + begin, from + done + begin, end - begin);
    });
    Check(VENDOR(MemcpyAsync)(to + done, chunk.memory, size, VENDOR(MemcpyDefault), stream_));
    Check(VENDOR(EventRecord)(chunk.emptied, stream_));
  }
}

void GpuDevice::Wait() { Check(VENDOR(StreamSynchronize)(stream_)); }

}  // namespace graft::gpu
