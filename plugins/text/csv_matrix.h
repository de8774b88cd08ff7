// A CSV file, as one dense row-major page.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "graft/context.h"
#include "graft/dmatrix.h"
#include "options.h"

namespace graft::text {

class CsvMatrix : public DMatrix {
 public:
  using Options = CsvOptions;

  CsvMatrix(const Context& context, const Options& options, const MatrixRequest& request);

  const MatrixInfo& Info() const override { return info_; }
  Page ReadPage(int64_t /*index*/) override { return DensePage(features_); }

 private:
  std::unique_ptr<float[]> storage_;  // the features, and then a block for each other role
  std::vector<int64_t> queries_;
  View<const float> features_;
  MatrixInfo info_;
};

}  // namespace graft::text
