// Sorts 64-bit keys on the context's device. A GPU's sort is slow to compile, so include this in as
// few files as you can.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "graft/buffer.h"
#include "graft/sdk/launch.h"
#include "graft/sdk/maths.h"

#if defined(__CUDACC__)
#include <cub/device/device_radix_sort.cuh>
#endif

namespace graft {

// A stable sort, rising, by the bits from `lowest_bit` up. The bits below can carry a row's number.
// `spare` is working space, which may trade its memory with `keys`.
inline void Sort(Context context, Buffer<uint64_t>& keys, Buffer<uint64_t>& spare, int lowest_bit);

#if defined(__CUDACC__)

inline void Sort(Context context, Buffer<uint64_t>& keys, Buffer<uint64_t>& spare, int lowest_bit) {
  if (keys.size() == 0) return;
  spare.Resize(keys.size());
  Check(cudaSetDevice(context.device()));
  cub::DoubleBuffer<uint64_t> both(keys.data(), spare.data());
  size_t bytes = 0;
  const auto sort = [&](void* scratch) {
    Check(cub::DeviceRadixSort::SortKeys(scratch, bytes, both, keys.size(), lowest_bit, 64,
                                         StreamOf(context)));
  };
  sort(nullptr);  // only sets `bytes`
  sort(Buffer<char>(context, static_cast<int64_t>(bytes)).data());
  if (both.Current() != keys.data()) std::swap(keys, spare);
}

#else

// A radix sort, lowest digit first. Each block counts its digits, learns from all the counts where
// its keys of each digit go, and moves them there.
inline void Sort(Context context, Buffer<uint64_t>& keys, Buffer<uint64_t>& spare, int lowest_bit) {
  constexpr int kDigitBits = 11;
  constexpr int64_t kBase = 1 << kDigitBits;
  const int64_t count = keys.size();
  const int64_t block = Max(kItemsPerTask, CeilDiv(count, context.threads()));
  spare.Resize(count);
  for (int shift = lowest_bit; shift < 64; shift += kDigitBits) {
    std::vector<int64_t> places(CeilDiv(count, block) * kBase);  // blocks x digits
    const auto for_each_key = [&](const auto& visit) {
      context.ParallelBlocks(count, block, [&, shift](int64_t begin, int64_t end, int) {
        int64_t* place_of = &places[begin / block * kBase];
        for (const uint64_t key : std::span(keys.data() + begin, end - begin)) {
          visit(key, place_of[(key >> shift) % kBase]);
        }
      });
    };
    for_each_key([](uint64_t, int64_t& tally) { ++tally; });
    int64_t next = 0;
    for (int64_t digit = 0; digit < kBase; ++digit) {
      for (int64_t at = digit; at < std::ssize(places); at += kBase) {
        next += std::exchange(places[at], next);
      }
    }
    for_each_key([to = spare.data()](uint64_t key, int64_t& place) { to[place++] = key; });
    std::swap(keys, spare);
  }
}

#endif

}  // namespace graft
