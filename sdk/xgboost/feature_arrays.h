// A call's features: arrays that are still the caller's.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "boundary.h"
#include "graft/arrays.h"

namespace graft::xgboost {

// As Model::integer_categories.
using IntegerCategories = std::map<int32_t, int32_t>;

// What a Dataset does not record of the arrays that it was made from.
struct Origin {
  std::string device = "cpu";
  IntegerCategories integer_categories = {};
  bool binned = false;

  bool on_host() const { return device == "cpu"; }
};

class Features {
 public:
  enum class Layout : uint8_t { kColumns, kCsr, kCsc };

  // `extent` is the columns of CSR, or the rows of CSC.
  explicit Features(std::vector<Array> arrays, Layout layout = Layout::kColumns,
                    int64_t extent = 0);

  static Features Dense(const char* array, std::string_view kind);
  // A categorical column keeps the caller's codes.
  static Features Columnar(const char* columns, std::string_view kind);
  static Features Sparse(Layout layout, const char* offsets, const char* indices,
                         const char* values, bst_ulong extent);

  int64_t rows() const;
  int64_t columns() const;
  const Origin& origin() const { return origin_; }

  // As they lie, if they are a few rows of plain floats on the host. CSR's offsets go in `offsets`.
  std::optional<Page> FewPlainRows(std::vector<int64_t>& offsets) const;

  Dataset Borrow(double missing, const Host& host) const { return Make(missing, false, host); }
  Dataset Copy(double missing, const Host& host) const { return Make(missing, true, host); }

 private:
  Dataset Make(double missing, bool copy, const Host& host) const;

  std::vector<Array> arrays_;
  Layout layout_;
  int64_t extent_;
  std::vector<Column> described_;
  Origin origin_;
};

}  // namespace graft::xgboost
