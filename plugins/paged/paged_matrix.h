// The batches of an iterator, which is read just once. Their features wait in the cache, and are
// streamed back.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "graft/context.h"
#include "graft/dmatrix.h"
#include "paged/iterator.h"
#include "paged/joined_info.h"
#include "paged/recoder.h"
#include "paged/spill_file.h"

namespace graft::paged {

class PagedMatrix : public DMatrix {
 public:
  // The batches' pages must be in host memory.
  PagedMatrix(Context context, const MatrixRequest& request);

  const MatrixInfo& Info() const override { return info_; }
  Page ReadPage(int64_t index) override;

 private:
  struct Stored {
    int64_t first_row;
    int64_t rows;
    size_t naming;  // its place in `namings_`
    SpillFile::Block values;
    SpillFile::Block offsets = {};  // empty where it is dense
    SpillFile::Block indices = {};
  };

  void Store(const Page& page, size_t naming);

  Context context_;
  int64_t page_bytes_;
  Iterator batches_;
  SpillFile spill_;
  JoinedInfo joined_;
  MatrixInfo info_;
  std::vector<Stored> pages_;
  std::vector<std::vector<Column>> namings_;  // of each run of batches whose columns are the same

  int64_t index_ = -1;
  Page page_{};
  std::optional<Recoder> recoder_;
  size_t recoder_naming_ = 0;
  std::vector<float> values_;
  std::vector<int64_t> offsets_;
  std::vector<int32_t> indices_;
};

}  // namespace graft::paged
