#include "cpu/separate.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/separate.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace graft::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET & (HWY_AVX2 | HWY_SSE4 | HWY_SSSE3)
// For each mask of eight shorts, the bytes of those that it keeps.
constexpr auto kKeptBytes = [] {
  std::array<std::array<uint8_t, 16>, 256> table{};
  for (size_t mask = 0; mask < table.size(); ++mask) {
    for (uint8_t byte = 0, kept = 0; byte < 16; ++byte) {
      if ((mask >> byte / 2 & 1) != 0) table[mask][kept++] = byte;
    }
  }
  return table;
}();

// Highway's own is several times slower on these targets.
template <class Vector, class Mask>
HWY_INLINE Vector Keep(Vector rows, Mask mask) {
  const hn::DFromV<Vector> shorts;
  std::array<uint8_t, 8> bits{};
  hn::StoreMaskBits(shorts, mask, bits.data());
  const auto order = hn::LoadU(hn::Full128<uint8_t>(), kKeptBytes[bits[0]].data());
  return hn::TableLookupBytes(rows, hn::BitCast(shorts, order));
}
#else
template <class Vector, class Mask>
HWY_INLINE Vector Keep(Vector rows, Mask mask) {
  return hn::Compress(rows, mask);
}
#endif

// Each row is written to both sides, and one side keeps it. Compress and a store are far quicker
// than CompressStore on AMD's processors.
size_t SeparateVectors(uint16_t* offsets, const uint8_t* marks, size_t count, uint16_t* right) {
  // As many as one instruction compresses.
  const hn::CappedTag<uint16_t, HWY_TARGET <= HWY_AVX3 ? kSeparateSlack : 8> shorts;
  const hn::Rebind<uint8_t, decltype(shorts)> bytes;
  size_t lefts = 0;
  size_t at = 0;
  for (; at + hn::Lanes(shorts) <= count; at += hn::Lanes(shorts)) {
    const auto rows = hn::LoadU(shorts, offsets + at);
    const auto left = hn::Ne(hn::PromoteTo(shorts, hn::LoadU(bytes, marks + at)), hn::Zero(shorts));
    hn::StoreU(Keep(rows, left), shorts, offsets + lefts);
    hn::StoreU(Keep(rows, hn::Not(left)), shorts, right + (at - lefts));
    lefts += hn::CountTrue(shorts, left);
  }
  for (; at < count; ++at) {
    right[at - lefts] = offsets[lefts] = offsets[at];
    lefts += marks[at];
  }
  std::copy_n(right, count - lefts, offsets + lefts);
  return lefts;
}

}  // namespace graft::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graft::cpu {

HWY_EXPORT(SeparateVectors);

size_t Separate(uint16_t* offsets, const uint8_t* marks, size_t count, uint16_t* spare) {
  return HWY_DYNAMIC_DISPATCH(SeparateVectors)(offsets, marks, count, spare);
}

}  // namespace graft::cpu
#endif
