#include "cpu/separate.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/separate.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace graft::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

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
    hn::StoreU(hn::Compress(rows, left), shorts, offsets + lefts);
    hn::StoreU(hn::Compress(rows, hn::Not(left)), shorts, right + (at - lefts));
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
