// Which rows are in which node.
//
// Rows are cut into strips, and never leave theirs. So a row is 16 bits, strips divide in parallel
// with no pass to count them, and a strip's gradients stay in the cache. In each strip a node has
// one segment, with its sampled rows first. With strips of five rows, and the odd rows going left:
//
//   before   0 1 2 3 4 | 5 6 7 8 9
//   after    1 3,0 2 4 | 5 7 9,6 8
//
// No strip spans two pages of bins.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "cpu/separate.h"
#include "graft/buffer.h"
#include "tree/random.h"

namespace graft::cpu {

inline constexpr int64_t kStripRows = 1 << 15;  // at most

// Rows of one strip: `base` plus each of `offsets`.
struct StripRows {
  int64_t base = 0;
  std::span<const uint16_t> offsets;
};

// The right child's number follows the left's.
struct Division {
  int32_t parent = 0;
  int32_t left = 0;
};

class RowPartition {
 public:
  // `page_starts` has each page's first row, and the end.
  RowPartition(Context context, std::span<const int64_t> page_starts)
      : context_(context), order_(context, page_starts.back()) {
    for (const int64_t end : page_starts) {
      const int64_t rows = StripSize(end - bases_.back(), context.threads());
      longest_strip_ = std::max(longest_strip_, rows);
      while (bases_.back() < end) bases_.push_back(std::min(bases_.back() + rows, end));
      first_strips_.push_back(strips_ = std::ssize(bases_) - 1);
    }
  }

  int64_t strips() const { return strips_; }
  int64_t longest_strip() const { return longest_strip_; }
  int64_t FirstStrip(int64_t page) const { return first_strips_[page]; }

  // Puts every row in node 0.
  void Reset(tree::Subset sample) {
    segments_.resize(strips_);
    context_.ParallelFor(strips_, [&](int64_t strip, int) {
      const int64_t base = bases_[strip];
      const auto count = static_cast<uint16_t>(bases_[strip + 1] - base);
      uint16_t* offsets = order_.data() + base;
      std::iota(offsets, offsets + count, uint16_t{0});
      Segment& all = segments_[strip] = {0, count, count};
      if (sample.whole()) return;
      all.sampled =
          Part(offsets, all, [=](uint16_t offset) { return sample.Has(base + offset); }).count;
    });
  }

  // For each division and strip of a page, calls with_rule(index of the division, the parent's
  // rows, worker, divide). That calls divide(goes_left) once, where goes_left(offset) is a bool.
  template <class WithRule>
  void Divide(int64_t page, std::span<const Division> divisions, const WithRule& with_rule) {
    const int64_t count = std::ssize(divisions);
    const int64_t nodes = std::ranges::max(divisions, {}, &Division::left).left + 2;
    segments_.resize(std::max(std::ssize(segments_), nodes * strips_));
    const int64_t tasks = count * (FirstStrip(page + 1) - FirstStrip(page));
    const int64_t block = CeilDiv(tasks, 16 * context_.threads());
    context_.ParallelBlocks(tasks, block, [&](int64_t begin, int64_t end, int worker) {
      for (int64_t task = begin; task < end; ++task) {
        const int64_t strip = FirstStrip(page) + task / count;
        const auto [parent, left] = divisions[task % count];
        const Segment all = segments_[parent * strips_ + strip];
        with_rule(task % count, Rows(parent, strip), worker, [&](const auto& goes_left) {
          const Segment first = Part(order_.data() + bases_[strip], all, goes_left);
          segments_[left * strips_ + strip] = first;
          segments_[(left + 1) * strips_ + strip] = {
              static_cast<uint16_t>(all.begin + first.count),
              static_cast<uint16_t>(all.sampled - first.sampled),
              static_cast<uint16_t>(all.count - first.count)};
        });
      }
    });
  }

  // These are for a node that has not been divided.
  StripRows Rows(int32_t node, int64_t strip) const {
    const Segment& segment = segments_[node * strips_ + strip];
    const int64_t base = bases_[strip];
    return {base, {order_.data() + base + segment.begin, segment.count}};
  }

  StripRows SampledRows(int32_t node, int64_t strip) const {
    const StripRows all = Rows(node, strip);
    return {all.base, all.offsets.first(segments_[node * strips_ + strip].sampled)};
  }

  int64_t CountSampled(int32_t node, int64_t page) const {
    int64_t count = 0;
    for (int64_t strip = FirstStrip(page); strip < FirstStrip(page + 1); ++strip) {
      count += segments_[node * strips_ + strip].sampled;
    }
    return count;
  }

 private:
  struct Segment {
    uint16_t begin = 0;
    uint16_t sampled = 0;
    uint16_t count = 0;
  };

  // Each thread gets as many strips, unless they would be very short.
  static int64_t StripSize(int64_t rows, int threads) {
    constexpr int64_t kLeast = 2048;
    const int64_t strips = std::max<int64_t>(CeilDiv(rows, threads * kStripRows), 1) * threads;
    return std::max(CeilDiv(rows, strips), kLeast);
  }

  // Returns the left side. Marking comes first, so that no load waits for where a row goes.
  template <class Rule>
  static Segment Part(uint16_t* strip, Segment segment, const Rule goes_left) {
    std::array<uint8_t, kStripRows> marks;
    std::array<uint16_t, kStripRows + kSeparateSlack> spare;
    uint16_t* offsets = strip + segment.begin;
#pragma GCC unroll 4
    for (size_t at = 0; at < segment.count; ++at) marks[at] = goes_left(offsets[at]);
    const auto lefts =
        static_cast<uint16_t>(Separate(offsets, marks.data(), segment.count, spare.data()));
    const uint16_t unsampled =
        std::accumulate(marks.data() + segment.sampled, marks.data() + segment.count, uint16_t{0});
    return {segment.begin, static_cast<uint16_t>(lefts - unsampled), lefts};
  }

  Context context_;
  int64_t strips_ = 0;
  int64_t longest_strip_ = 0;
  std::vector<int64_t> bases_ = {0};   // each strip's first row, and the end
  std::vector<int64_t> first_strips_;  // each page's, and the end
  Buffer<uint16_t> order_;
  std::vector<Segment> segments_;  // nodes x strips
};

}  // namespace graft::cpu
