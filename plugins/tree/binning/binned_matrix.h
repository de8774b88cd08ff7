// The "binned" DMatrix. Its passes over the data run on the backend's device:
//   census.h      counts each column's cells by kind
//   distinct.h    where a column's values fit `max_bin`, each gets a bin
//   quantiles.h   elsewhere, bins hold about equal shares of a sample
//   layout.h      chooses how each column is stored
//   encode.h      writes the cells, a page at a time (cell_writer.h)
// Some rows of another binned matrix are copied as they are (transcribe.h).
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "graft/declarations.h"
#include "graft/dmatrix.h"
#include "tree/binning/decode.h"
#include "tree/bins.h"

namespace graft::tree {

class BinnedMatrix : public DMatrix {
 public:
  struct Options {
    int64_t max_bin = 256;

    void Declare(Declarations& declare) {
      declare(max_bin, "max_bin", "The most bins for a column of numbers; missing takes one.")
          .AtLeast(2)
          .AtMost(kMaxBins);
    }
  };

  static constexpr bool kSelectsRows = true;
  static constexpr bool kSharesCuts = true;
  static constexpr int32_t kSplits = GRAFT_BY_ROWS;

  BinnedMatrix(Context context, const Options& options, const MatrixRequest& request);

  // It has no labels or weights. Its entries are the cells that are not missing, or for
  // some rows of another matrix, their share of its entries.
  const MatrixInfo& Info() const override { return info_; }
  // Each value is replaced by the least of its bin.
  Page ReadPage(int64_t index) override { return decoder_->Read(index); }
  const void* Native(std::string_view layout) const override {
    return layout == Bins::kLayout ? &bins_ : nullptr;
  }

 private:
  MatrixInfo info_;
  Bins bins_;
  std::optional<Decoder> decoder_;
};

}  // namespace graft::tree
