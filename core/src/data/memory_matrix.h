// A DMatrix of one page, dense or CSR.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "graft/dmatrix.h"

namespace graft {

// Arrays for a matrix that does not borrow them. Views into them survive a move.
struct MatrixStorage {
  std::vector<float> values;
  std::vector<int64_t> offsets;
  std::vector<int32_t> indices;
  std::vector<float> labels;
  std::vector<float> weights;
  std::vector<float> base_margins;
  std::vector<float> label_bounds;
  std::vector<int64_t> queries;
};

class MemoryMatrix final : public DMatrix {
 public:
  MemoryMatrix(const Page& page, RowInfo rows, std::vector<Column> columns,
               MatrixStorage storage = {})
      : page_(page),
        info_{std::move(rows), page.rows, page.values.shape[0] * page.values.shape[1], 1,
              std::move(columns)},
        storage_(std::move(storage)) {}

  const MatrixInfo& Info() const override { return info_; }
  Page ReadPage(int64_t /*index*/) override { return page_; }

 private:
  Page page_;
  MatrixInfo info_;
  MatrixStorage storage_;
};

inline std::shared_ptr<DMatrix> NoRows(std::vector<Column> columns,
                                       std::vector<std::string> classes) {
  const Page page = DensePage({nullptr, 0, std::ssize(columns)});
  return std::make_shared<MemoryMatrix>(page, RowInfo{.classes = std::move(classes)},
                                        std::move(columns));
}

}  // namespace graft
