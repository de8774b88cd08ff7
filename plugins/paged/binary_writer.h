// Writes a source in the binary form, from start to end. It is a matrix only so as to be
// registered, and has no rows of its own.
#pragma once

#include "graft/context.h"
#include "graft/dmatrix.h"

namespace graft::paged {

class BinaryWriter : public DMatrix {
 public:
  // The source's pages must be in host memory, and the input is a GraftSink.
  BinaryWriter(Context context, const MatrixRequest& request);

  const MatrixInfo& Info() const override { return info_; }
  Page ReadPage(int64_t /*index*/) override { return DensePage({}); }

 private:
  MatrixInfo info_;
};

}  // namespace graft::paged
