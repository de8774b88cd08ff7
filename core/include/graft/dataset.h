// The ways in: arrays in memory, files, and a host's own DMatrix.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "graft/dmatrix.h"
#include "graft/host.h"
#include "graft/parameters.h"

namespace graft {

// A file, and what to make of its columns.
struct FileRequest {
  std::string path = {};
  std::vector<ColumnUse> uses = {};
  Role other_role = Role::kFeature;  // of the columns that `uses` does not name
  Paging paging = {};
};

// A shared handle on a DMatrix and on its binned forms, so that a parameter search bins once.
class GRAFT_API Dataset {
 public:
  // Throws, with the field and the row, at a label, weight, margin or bound that cannot be used.
  // Messages begin with `name`, if there is one.
  explicit Dataset(std::shared_ptr<DMatrix> matrix, std::string name = {});

  // These two borrow their arrays, which must stay as they are while the Dataset lives. NaN is a
  // missing value. Dense values may be in a GPU's memory. `columns` may be empty.
  static Dataset Dense(View<const float> values, RowInfo rows = {},
                       std::vector<Column> columns = {});
  static Dataset Csr(std::span<const int64_t> offsets, std::span<const int32_t> indices,
                     std::span<const float> values, int64_t column_count, RowInfo rows = {},
                     std::vector<Column> columns = {});

  // `format` names a reader; by default the extension does, or it is "csv". The parameters are the
  // reader's. The paging holds for training too. The path may be file?format=F&name=value#cache.
  // Each rank of the host's team gets its share of the file, or if the path has {rank} in it, its
  // own file.
  static Dataset Read(const FileRequest& request, std::string_view format = {},
                      const Parameters& parameters = {}, const Host& host = {});

  // Some of the rows, which must rise and take whole groups. In training, a part takes the columns,
  // classes and bins of the whole, so the folds of a cross-validation are binned once.
  Dataset Part(std::vector<int64_t> rows) const;

  // The same data, whose bins go to disk in training.
  Dataset Paged(Paging paging) const;

  // Whether the one is a copy of the other's handle.
  bool Is(const Dataset& other) const { return state_ == other.state_; }

  const MatrixInfo& Info() const { return matrix()->Info(); }
  const std::shared_ptr<DMatrix>& matrix() const;
  const std::string& name() const;
  const Paging& paging() const { return paging_; }

 private:
  friend struct DatasetAccess;
  struct State;
  explicit Dataset(std::shared_ptr<State> state) : state_(std::move(state)) {}

  std::shared_ptr<State> state_;
  Paging paging_;
};

// The columns of the whole. Where ranks hold different ones, they are in rank order, and each name
// starts with its rank, as in "2.age".
GRAFT_API std::vector<Column> AllColumns(const Dataset& data, const Host& host);

}  // namespace graft
