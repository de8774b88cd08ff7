// A Dataset's pages in host memory, for one reader that goes through them once.
#pragma once

#include <memory>
#include <optional>

#include "data/dataset_state.h"
#include "data/pass.h"
#include "data/staged_matrix.h"
#include "graft/dataset.h"

namespace graft {

class HostMatrix final : public DMatrix {
 public:
  // The context is that of the device which holds the features, if one does.
  HostMatrix(const Dataset& data, Context context)
      : source_(MatrixOf(data, context)), context_(context), pass_(*source_) {}

  const MatrixInfo& Info() const override { return source_->Info(); }

  Page ReadPage(int64_t index) override {
    page_.reset();
    return page_.emplace(source_->ReadPage(index), context_).page();
  }

 private:
  std::shared_ptr<DMatrix> source_;
  Context context_;
  Pass pass_;
  std::optional<HostPage> page_;
};

}  // namespace graft
