// A page is valid only until another is read, so threads take turns at a matrix of many pages.
// This is the one place that sees to it. A view takes the turn of the matrix beneath it.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "graft/context.h"
#include "graft/dmatrix.h"

namespace graft {

// A matrix that reads its source's pages as its own are read.
class MatrixView : public DMatrix {
 public:
  explicit MatrixView(std::shared_ptr<DMatrix> source) : source_(std::move(source)) {}

  const MatrixInfo& Info() const override { return source_->Info(); }
  const void* Native(std::string_view layout) const override;

 protected:
  DMatrix& source() const { return *source_; }

 private:
  std::shared_ptr<DMatrix> source_;
};

// One reader's turn. It costs nothing where there is one page, in memory.
class Pass {
 public:
  // Waits for any other thread's to end. Throws if this thread has one already.
  explicit Pass(const DMatrix& reader);
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;
  ~Pass();

  // Whether the reader's pages could be overwritten by another's reading, as it has no turn.
  static bool IsLacking(const DMatrix& reader);

  bool exclusive() const { return root_ != nullptr; }

 private:
  const DMatrix* root_;
};

// Calls visit(page) for each that has rows, in one pass. It may queue work that reads the page.
template <class Visit>
void ForEachPage(DMatrix& matrix, Context context, const Visit& visit) {
  const Pass pass(matrix);
  for (int64_t index = 0; index < matrix.Info().pages; ++index) {
    const Page page = matrix.ReadPage(index);
    if (page.rows > 0) visit(page);
    if (pass.exclusive()) context.Wait();
  }
}

}  // namespace graft
