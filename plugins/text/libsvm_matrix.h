// A LIBSVM file, as CSR pages: one, unless the request asks for paging.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "dictionary.h"
#include "graft/context.h"
#include "graft/dmatrix.h"
#include "graft/ranks.h"
#include "growing_array.h"
#include "libsvm_rows.h"
#include "options.h"
#include "pieces.h"
#include "text_file.h"

namespace graft::text {

class LibsvmMatrix : public DMatrix {
 public:
  using Options = LibsvmOptions;
  static constexpr int32_t kSplits = GRAFT_BY_ROWS | GRAFT_BY_COLUMNS;

  LibsvmMatrix(const Context& context, const Options& options, const MatrixRequest& request);

  const MatrixInfo& Info() const override { return info_; }
  Page ReadPage(int64_t index) override;
  const void* Native(std::string_view layout) const override {
    return own_columns_ && layout == GRAFT_BLOCK_LAYOUT ? this : nullptr;
  }

 private:
  // What it takes to parse the file. Only a streamed matrix keeps it.
  struct Source {
    Source(Context context, const MatrixRequest& request)
        : file(context, request), pieces(context, file, request.paging), parsed(pieces.slots()) {}

    TextFile file;
    Pieces pieces;
    std::vector<LibsvmRows> parsed;  // by slot
  };

  LibsvmSummary Scan();
  void TakeOwnColumns();
  Pieces::Parse Parser();
  void AppendEntries(std::span<const int64_t> slots);

  Context context_;
  int32_t index_base_;
  std::optional<Share> own_columns_;  // where other ranks take the rest
  std::optional<Source> source_;
  std::vector<float> labels_;
  std::vector<float> weights_;
  std::vector<int64_t> queries_;
  GrowingArray<int64_t> offsets_;
  GrowingArray<int32_t> indices_;
  GrowingArray<float> values_;
  int64_t page_ = -1;  // whose entries a streamed matrix holds
  MatrixInfo info_;
};

}  // namespace graft::text
