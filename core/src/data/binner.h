// One way to bin: the DMatrix that an updater takes as its input, configured, on a device.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "graft/runtime.h"

namespace graft {

class Binner {
 public:
  Binner(Runtime runtime, const Component& input, Parameters parameters, bool absent_is_zero);

  Context context() const { return runtime_.context(); }
  // All that decides the bins, as in "binned with max_bin=256 absent=missing".
  std::string Settings() const;
  // That, and where they lie and in whose layout.
  std::string Key() const;

  std::shared_ptr<DMatrix> Bin(std::shared_ptr<DMatrix> source, const Paging& paging,
                               DMatrix* cuts = nullptr) const;

  bool TakesRows() const;
  std::shared_ptr<DMatrix> TakeRows(DMatrix& bins, std::span<const int64_t> rows,
                                    const Paging& paging) const;

 private:
  Runtime runtime_;
  const Component* input_;
  Parameters parameters_;
  bool absent_is_zero_;
};

// What the matrix of a binned Dataset offers as its native layout.
struct Prebinned {
  static constexpr const char* kLayout = "graft.prebinned";

  static const Prebinned* In(const DMatrix& matrix) {
    return static_cast<const Prebinned*>(matrix.Native(kLayout));
  }

  Binner binner;
  std::shared_ptr<DMatrix> bins;  // of every row
};

}  // namespace graft
