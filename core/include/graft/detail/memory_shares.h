// How a memory limit is divided. Binning and training do not overlap, so each has all of it:
//
//   binning    1/8 raw pages   3/8 rows   1/2 the sample for the cuts
//   training   1/8 raw pages   3/8 rows   1/4 pages of bins   1/4 histograms
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>

#include "graft/context.h"
#include "graft/dmatrix.h"

namespace graft {

// How a message about memory that has run out ends.
inline constexpr const char* kPagingHint =
    " (to keep the data in pages, set a memory limit, as with --memory-limit 4G)";

// An amount in such a message, rounded up.
inline std::string Mebibytes(int64_t bytes) {
  return std::to_string(CeilDiv(bytes, 1 << 20)) + " MiB";
}

[[noreturn]] inline void FailForHostMemory(int64_t bytes) {
  throw Error("out of host memory: " + std::to_string(bytes) + " more bytes were needed" +
              kPagingHint);
}

struct MemoryShares {
  // Stands in where pages are asked for with no limit. Nothing is then refused for want of memory.
  static constexpr int64_t kDefaultLimit = int64_t{4} << 30;
  static constexpr int64_t kLeastLimit = 16 << 20;
  static constexpr int64_t kColumnBytes = 900;  // its name, census and cuts, even if it is empty

  explicit MemoryShares(const Paging& paging)
      : sharers(std::max<int64_t>(paging.sharers, 1)),
        limit((paging.memory_limit > 0 ? paging.memory_limit : kDefaultLimit) / sharers),
        strict(paging.memory_limit > 0),
        raw_page(paging.page_bytes > 0 ? paging.page_bytes
                                       : std::min<int64_t>(limit / 128, 32 << 20)),
        bin_page(paging.page_bytes > 0 ? paging.page_bytes
                                       : std::min<int64_t>(limit / 8, 256 << 20)) {
    if (strict && paging.memory_limit < kLeastLimit) Refuse("any work", kLeastLimit - 1);
  }

  // Throws unless `bytes` fit a share.
  void Require(int64_t bytes, int64_t share, const std::string& what) const {
    if (!strict || bytes <= share) return;
    Refuse(what, static_cast<double>(bytes) / static_cast<double>(std::max<int64_t>(share, 1)) *
                     static_cast<double>(limit * sharers));
  }

  void RequireColumns(int64_t count) const {
    Require(count * kColumnBytes, rows(), std::to_string(count) + " columns");
  }

  // Labels, margins, gradients and the like, and what is kept of each column.
  int64_t rows() const { return limit / 8 * 3; }
  int64_t sample() const { return limit / 2; }
  int64_t bins() const { return limit / 4; }
  int64_t histograms() const { return limit / 4; }

  int64_t sharers;
  int64_t limit;  // of one sharer
  bool strict;
  int64_t raw_page;  // Several are alive at once: text, its values, and each set's latest.
  int64_t bin_page;

 private:
  [[noreturn]] static void Refuse(const std::string& what, double enough) {
    throw Error("the memory limit is too small for " + what + ": raise it to at least " +
                std::to_string(std::llround(std::floor(enough / (1 << 20))) + 1) + " MiB");
  }
};

}  // namespace graft
