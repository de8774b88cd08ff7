#pragma once

#include <utility>

#include "graft/buffer.h"
#include "graft/dataset.h"
#include "graft/runtime.h"

namespace graft::test {

// A matrix's pages, in a device's memory. They must be contiguous.
class DeviceMatrix : public DMatrix {
 public:
  DeviceMatrix(Dataset source, Context context)
      : source_(std::move(source)),
        context_(context),
        values_(context),
        offsets_(context),
        indices_(context) {}

  const MatrixInfo& Info() const override { return source_.Info(); }

  Page ReadPage(int64_t index) override {
    if (std::exchange(index_, index) == index) return page_;
    page_ = source_.matrix()->ReadPage(index);
    Move(page_.values, values_);
    Move(page_.offsets, offsets_);
    Move(page_.indices, indices_);
    context_.Wait();
    return page_;
  }

 private:
  template <class T>
  void Move(GraftArray& array, Buffer<T>& to) const {
    if (array.data == nullptr) return;
    to.Upload(std::span(static_cast<const T*>(array.data), array.shape[0] * array.shape[1]));
    array.data = to.data();
    array.device = context_.device();
  }

  Dataset source_;
  Context context_;
  Buffer<float> values_;
  Buffer<int64_t> offsets_;
  Buffer<int32_t> indices_;
  int64_t index_ = -1;
  Page page_{};
};

}  // namespace graft::test
