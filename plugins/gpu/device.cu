#include <algorithm>
#include <cstring>

#include "gpu/device.h"
#include "graft/detail/memory_shares.h"

namespace graft::gpu {
namespace {

constexpr int64_t kChunkBytes = 8 << 20;

void CopyOnThreads(Context context, void* to, const void* from, int64_t bytes) {
  context.ParallelBlocks(bytes, kChunkBytes / 16, [&](int64_t begin, int64_t end, int) {
    std::memcpy(static_cast<std::byte*>(to) + begin, static_cast<const std::byte*>(from) + begin,
                end - begin);
  });
}

__global__ void DoNothing() {}

}  // namespace

GpuDevice::~GpuDevice() {
  if (stream_ == nullptr) return;
  (void)GRAFT_VENDOR(SetDevice)(ordinal_);
  (void)GRAFT_VENDOR(StreamSynchronize)(stream_);
  for (const Chunk& chunk : chunks_) {
    if (chunk.memory != nullptr) (void)ReleasePinned(chunk.memory);
    if (chunk.copied != nullptr) (void)GRAFT_VENDOR(EventDestroy)(chunk.copied);
  }
  pool_.Trim();
  if (owns_stream_) (void)GRAFT_VENDOR(StreamDestroy)(stream_);
}

std::vector<std::string> GpuDevice::List() {
  CheckCards();
  int count = 0;
  const auto status = GRAFT_VENDOR(GetDeviceCount)(&count);
  if (status == GRAFT_VENDOR(ErrorInsufficientDriver)) {
    throw Error(std::string("there is no ") + kVendor +
                " driver, or it is too old for this plugin: install one, or use device=cpu");
  }
  if (status == GRAFT_VENDOR(ErrorNoDevice)) {
    throw Error(std::string("the ") + kVendor + " driver finds no GPU: use device=cpu");
  }
  Check(status);
  std::vector<std::string> names;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    DeviceProperties properties{};
    Check(GRAFT_VENDOR(GetDeviceProperties)(&properties, ordinal));
    names.push_back(properties.name + (", " + Mebibytes(properties.totalGlobalMem)));
  }
  return names;
}

void* GpuDevice::Open(int32_t ordinal, void* stream) {
  ordinal_ = ordinal;
  BeginLaunches(ordinal);
  stream_ = static_cast<GRAFT_VENDOR(Stream_t)>(stream);
  owns_stream_ = stream == nullptr;
  // Our own stream waits for the default one, where most hosts work.
  if (owns_stream_) Check(GRAFT_VENDOR(StreamCreate)(&stream_));
  // A card that this plugin has no code for fails here, while device=auto can still pass it by.
  DoNothing<<<1, 1, 0, stream_>>>();
  Check(GRAFT_VENDOR(GetLastError)());
  return stream_;
}

void* GpuDevice::Allocate(int64_t bytes, int32_t memory) {
  Check(GRAFT_VENDOR(SetDevice)(ordinal_));
  bytes = std::max<int64_t>(bytes, 1);
  void* pointer = nullptr;
  const bool pinned = memory == GRAFT_PINNED_MEMORY;
  if (!pinned) {
    pointer = pool_.Allocate(bytes);
  } else if (const auto status = AllocatePinned(&pointer, bytes);
             status != GRAFT_VENDOR(ErrorMemoryAllocation)) {
    Check(status);
  }
  if (pointer == nullptr) {
    (void)GRAFT_VENDOR(GetLastError)();
    const std::string needed = Mebibytes(bytes) + " more were needed";
    if (pinned) throw Error("out of pinned host memory: " + needed + kPagingHint);
    size_t free = 0;
    size_t total = 0;
    Check(GRAFT_VENDOR(MemGetInfo)(&free, &total));
    throw Error("out of GPU memory: " + needed + ", and " + Mebibytes(free) + " of " +
                Mebibytes(total) + " are free" + kPagingHint);
  }
  return pointer;
}

void GpuDevice::Release(void* pointer, int32_t memory) noexcept {
  (void)GRAFT_VENDOR(SetDevice)(ordinal_);
  if (memory == GRAFT_DEVICE_MEMORY) return pool_.Release(pointer);
  (void)GRAFT_VENDOR(StreamSynchronize)(stream_);
  (void)ReleasePinned(pointer);
}

// The driver would copy pageable memory on one thread, which cannot keep the bus full.
void GpuDevice::Copy(void* to, const void* from, int64_t bytes) {
  Check(GRAFT_VENDOR(SetDevice)(ordinal_));
  if (bytes < 4 * kChunkBytes || IsPageable(from) == IsPageable(to)) {
    return Enqueue(to, from, bytes);
  }
  const std::scoped_lock lock(chunks_mutex_);
  if (IsPageable(from)) {
    UploadInChunks(static_cast<std::byte*>(to), static_cast<const std::byte*>(from), bytes);
  } else {
    DownloadInChunks(static_cast<std::byte*>(to), static_cast<const std::byte*>(from), bytes);
  }
}

void GpuDevice::UploadInChunks(std::byte* to, const std::byte* from, int64_t bytes) {
  for (int64_t done = 0; done < bytes; done += kChunkBytes) {
    const Chunk& chunk = ChunkAt(done);
    const int64_t size = std::min(kChunkBytes, bytes - done);
    Check(GRAFT_VENDOR(EventSynchronize)(chunk.copied));
    CopyOnThreads(context_, chunk.memory, from + done, size);
    Enqueue(to + done, chunk.memory, size);
    Check(GRAFT_VENDOR(EventRecord)(chunk.copied, stream_));
  }
}

void GpuDevice::DownloadInChunks(std::byte* to, const std::byte* from, int64_t bytes) {
  const auto request = [&](int64_t offset) {
    const Chunk& chunk = ChunkAt(offset);
    Enqueue(chunk.memory, from + offset, std::min(kChunkBytes, bytes - offset));
    Check(GRAFT_VENDOR(EventRecord)(chunk.copied, stream_));
  };
  request(0);
  for (int64_t done = 0; done < bytes; done += kChunkBytes) {
    if (done + kChunkBytes < bytes) request(done + kChunkBytes);
    const Chunk& chunk = ChunkAt(done);
    Check(GRAFT_VENDOR(EventSynchronize)(chunk.copied));
    CopyOnThreads(context_, to + done, chunk.memory, std::min(kChunkBytes, bytes - done));
  }
}

GpuDevice::Chunk& GpuDevice::ChunkAt(int64_t offset) {
  Chunk& chunk = chunks_[offset / kChunkBytes % 2];
  if (chunk.memory == nullptr) chunk.memory = Allocate(kChunkBytes, GRAFT_PINNED_MEMORY);
  if (chunk.copied == nullptr) {
    Check(GRAFT_VENDOR(EventCreateWithFlags)(&chunk.copied, GRAFT_VENDOR(EventDisableTiming)));
  }
  return chunk;
}

void GpuDevice::Enqueue(void* to, const void* from, int64_t bytes) {
  Check(GRAFT_VENDOR(MemcpyAsync)(to, from, bytes, GRAFT_VENDOR(MemcpyDefault), stream_));
}

void GpuDevice::Wait() {
  Check(GRAFT_VENDOR(SetDevice)(ordinal_));  // A host's stream may be "this card's default one".
  Check(GRAFT_VENDOR(StreamSynchronize)(stream_));
}

}  // namespace graft::gpu
