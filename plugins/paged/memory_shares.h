// How a memory limit is divided. Binning and training do not overlap, so each has all of it:
//
//   binning    1/8 raw pages   3/8 rows   1/2 the sample for the cuts
//   training   1/8 raw pages   3/8 rows   1/4 pages of bins   1/4 histograms
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>

#include "graft/dmatrix.h"

namespace graft::paged {

struct MemoryShares {
  // Stands in where pages are asked for with no limit. Nothing is then refused for want of memory.
  static constexpr int64_t kDefaultLimit = int64_t{4} << 30;
  static constexpr int64_t kLeastLimit = 16 << 20;

  explicit MemoryShares(const Paging& paging)
      : limit(paging.memory_limit > 0 ? paging.memory_limit : kDefaultLimit),
        strict(paging.memory_limit > 0),
        raw_page(paging.page_bytes > 0 ? paging.page_bytes
                                       : std::min<int64_t>(limit / 128, 32 << 20)),
        bin_page(paging.page_bytes > 0 ? paging.page_bytes
                                       : std::min<int64_t>(limit / 8, 256 << 20)) {
    Require(kLeastLimit, limit, "any work");
  }

  // Throws unless `bytes` fit a share.
  void Require(int64_t bytes, int64_t share, const std::string& what) const {
    if (!strict || bytes <= share) return;
    const auto mebibytes = [](double size) {
      return std::to_string(std::llround(std::ceil(size / (1 << 20)))) + " MiB";
    };
    throw Error("the memory limit is too small for " + what + ": raise it to at least " +
                mebibytes(static_cast<double>(bytes) / static_cast<double>(share) *
                          static_cast<double>(limit)));
  }

  int64_t rows() const { return limit / 8 * 3; }  // labels, margins, gradients and the like
  int64_t sample() const { return limit / 2; }
  int64_t bins() const { return limit / 4; }
  int64_t histograms() const { return limit / 4; }

  int64_t limit;
  bool strict;
  int64_t raw_page;  // Several are alive at once: text, its values, and each set's latest.
  int64_t bin_page;
};

}  // namespace graft::paged
