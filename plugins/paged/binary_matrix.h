// The reader of .graft files. It maps the file, and a page is a stripe of it. Under paging it maps
// nothing, since what is mapped counts as resident, and fetches a small page at a time.
#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

#include "graft/context.h"
#include "graft/detail/sink.h"
#include "graft/dmatrix.h"
#include "paged/binary_file.h"
#include "paged/binary_info.h"

namespace graft::paged {

class BinaryMatrix : public DMatrix {
 public:
  BinaryMatrix(Context context, const MatrixRequest& request);

  const MatrixInfo& Info() const override { return info_; }
  Page ReadPage(int64_t index) override;
  const void* Native(std::string_view layout) const override {
    return layout == GRAFT_NOTES_LAYOUT ? static_cast<const void*>(described_.notes()) : nullptr;
  }

 private:
  // A run of rows in one layout: all of a stripe, or a page of it.
  struct Run {
    const binary::Section* values;
    const binary::Section* offsets = nullptr;  // null where it is dense, like the next
    const binary::Section* indices = nullptr;
    int64_t first_row = 0;  // in the matrix
    int64_t skipped = 0;    // rows of the stripe
    int64_t rows = 0;
  };

  std::vector<Run> FindStripes() const;
  void Divide(const Run& stripe, int64_t page_bytes);
  Page Fetch(const Run& run);
  void CheckEntries(const Page& page) const;

  Context context_;
  BinaryFile file_;
  BinaryInfo described_;
  MatrixInfo info_;
  std::vector<Run> pages_;

  std::mutex mutex_;  // Several threads may read a matrix of one page at once.
  BinaryFile::Window values_;
  BinaryFile::Window offsets_;
  BinaryFile::Window indices_;
  std::vector<int64_t> own_offsets_;
};

}  // namespace graft::paged
