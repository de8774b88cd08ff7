// The ways in: arrays in memory, files, and a host's own DMatrix.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "graft/dmatrix.h"
#include "graft/host.h"

namespace graft {

// A shared handle on a DMatrix and on its binned forms, so that a parameter search bins once.
class GRAFT_API Dataset {
 public:
  // Throws, with the field and the row, at a label, weight or base margin that cannot be used.
  // Messages begin with `name`, if there is one.
  explicit Dataset(std::shared_ptr<DMatrix> matrix, std::string name = {});

  // These two borrow their arrays, which must stay as they are while the Dataset lives. NaN is a
  // missing value. Dense values may be in a GPU's memory. `columns` may be empty.
  static Dataset Dense(View<const float> values, RowInfo rows = {},
                       std::vector<Column> columns = {});
  static Dataset Csr(std::span<const int64_t> offsets, std::span<const int32_t> indices,
                     std::span<const float> values, int64_t column_count, RowInfo rows = {},
                     std::vector<Column> columns = {});

  // `format` names a reader. If empty, the file's extension does, and failing that it is "csv".
  static Dataset Read(const MatrixRequest& request, std::string_view format = {},
                      const Host& host = {});

  const MatrixInfo& Info() const { return matrix()->Info(); }
  const std::shared_ptr<DMatrix>& matrix() const;
  const std::string& name() const;

 private:
  friend class Booster;
  // The form of the data kept under `key`, made if this is its first use.
  std::shared_ptr<DMatrix> Derived(const std::string& key,
                                   const std::function<std::shared_ptr<DMatrix>()>& make) const;

  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace graft
