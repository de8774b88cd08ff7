// Brings a matrix's pages to where they are needed. It is the one place that moves features.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "data/pass.h"
#include "graft/buffer.h"
#include "graft/dmatrix.h"

namespace graft {

// The source's pages on the context's device. The latest page stays there, so a matrix of one page
// is copied once, and one that is there already is not copied at all. It serves one reader. Outside
// a Pass of its own, it takes a turn for each page and copies it, as other threads may read next.
class StagedMatrix final : public MatrixView {
 public:
  StagedMatrix(std::shared_ptr<DMatrix> source, Context context, bool absent_is_zero);

  Page ReadPage(int64_t index) override;

 private:
  Context context_;
  bool absent_is_zero_;
  int64_t index_ = -1;
  Page page_{};
  Buffer<float> values_;
  Buffer<int64_t> offsets_;
  Buffer<int32_t> indices_;
};

// A page that the host can read, copied from the context's device if it is there.
class HostPage {
 public:
  HostPage(const Page& page, Context context);

  const Page& page() const { return page_; }

 private:
  Page page_;
  std::vector<float> values_;
  std::vector<int64_t> offsets_;
  std::vector<int32_t> indices_;
};

// An array of any strides, on the host or on the context's device, as the host can read it.
View<const float> OnHost(View<const float> array, Context context, std::vector<float>& storage);

}  // namespace graft
