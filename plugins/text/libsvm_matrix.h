// A LIBSVM file, as one CSR page.
#pragma once

#include <cstdint>
#include <vector>

#include "graft/context.h"
#include "graft/dmatrix.h"
#include "options.h"

namespace graft::text {

struct SparseRows {
  std::vector<float> labels;
  std::vector<int64_t> offsets = {0};
  std::vector<int32_t> indices;
  std::vector<float> values;
  int32_t columns = 0;
};

class LibsvmMatrix : public DMatrix {
 public:
  using Options = LibsvmOptions;

  LibsvmMatrix(const Context& context, const Options& options, const MatrixRequest& request);

  const MatrixInfo& Info() const override { return info_; }
  Page ReadPage(int64_t /*index*/) override {
    return CsrPage(rows_.offsets, rows_.indices, rows_.values);
  }

 private:
  SparseRows rows_;
  std::vector<int64_t> queries_;
  MatrixInfo info_;
};

}  // namespace graft::text
