// DMatrix: a table of features, read a page of rows at a time, with its labels and weights.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "graft/abi/matrix.h"
#include "graft/view.h"

namespace graft {

struct Column {
  std::string name = {};                     // empty if the columns have no names
  bool categorical = false;                  // each cell is a whole-numbered code
  std::vector<std::string> categories = {};  // the name of each code; may be empty

  bool operator==(const Column&) const = default;
};

inline bool AreNamed(std::span<const Column> columns) {
  return std::ranges::any_of(columns, [](const Column& column) { return !column.name.empty(); });
}

// What is known of each row beside its features. The views are of host memory.
struct RowInfo {
  View<const float> labels = {};          // rows x targets
  std::vector<std::string> classes = {};  // if not empty, each label is an index into these
  View<const float> weights = {};         // rows x 1; if empty, all are 1
  View<const float> base_margins = {};    // rows x outputs; they replace the starting score
  View<const float> label_bounds = {};    // rows x 2: the least and most that each label may be
  View<const int64_t> queries = {};  // rows x 1; rows with one id, wherever they lie, are a group
};

struct MatrixInfo : RowInfo {
  int64_t rows = 0;
  int64_t entries = 0;  // stored cells
  int64_t pages = 1;
  std::vector<Column> columns = {};
  View<const float> feature_weights = {};  // columns x 1: each one's chance under column sampling
  // Its pages are fetched as they are read, and may not fit in memory together. Read them in order
  // where possible, and never copy them all.
  bool streamed = false;
};

using Page = GraftPage;

inline Page DensePage(View<const float> values, int64_t first_row = 0) {
  return {sizeof(Page), first_row, values.rows(), GRAFT_DENSE, 0, values, {}, {}};
}

// `offsets` has an item for each row and one more.
inline Page CsrPage(std::span<const int64_t> offsets, std::span<const int32_t> indices,
                    std::span<const float> values, int64_t first_row = 0) {
  return {sizeof(Page),
          first_row,
          std::ssize(offsets) - 1,
          GRAFT_CSR,
          0,
          View(values.data(), std::ssize(values)),
          View(offsets.data(), std::ssize(offsets)),
          View(indices.data(), std::ssize(indices))};
}

// Some of a page's rows, counted from its first. A CSR page keeps its whole arrays of entries.
inline Page RowsOf(Page page, int64_t first, int64_t count) {
  page.first_row += first;
  page.rows = count;
  if (page.layout == GRAFT_DENSE) {
    page.values = View<const float>(page.values).Rows(first, count);
  } else {
    page.offsets = View<const int64_t>(page.offsets).Rows(first, count + 1);
  }
  return page;
}

// Readers, arrays in memory and each backend's binned form are all DMatrices. One that a plugin
// registers is constructed from a MatrixRequest, which it must not keep.
class DMatrix {
 public:
  // Whether the constructor heeds MatrixRequest::rows, and MatrixRequest::cuts.
  static constexpr bool kSelectsRows = false;
  static constexpr bool kSharesCuts = false;

  virtual ~DMatrix() = default;

  virtual const MatrixInfo& Info() const = 0;
  // Pages are numbered in row order. A page is valid until a different one is read.
  virtual Page ReadPage(int64_t index) = 0;
  // The matrix in a layout that its maker and the caller both know by this name, or null.
  virtual const void* Native(std::string_view /*layout*/) const { return nullptr; }
};

enum class Role : int32_t {
  kFeature = GRAFT_ROLE_FEATURE,  // numbers or categories, as the cells suggest
  kNumber = GRAFT_ROLE_NUMBER,
  kCategory = GRAFT_ROLE_CATEGORY,
  kLabel = GRAFT_ROLE_LABEL,
  kWeight = GRAFT_ROLE_WEIGHT,
  kIgnored = GRAFT_ROLE_IGNORED,
  kClass = GRAFT_ROLE_CLASS,  // a label whose cells are names, even those that look like numbers
  kQuery = GRAFT_ROLE_QUERY,
  kBaseMargin = GRAFT_ROLE_BASE_MARGIN,
  kLowerBound = GRAFT_ROLE_LOWER_BOUND,
  kUpperBound = GRAFT_ROLE_UPPER_BOUND,
};

struct ColumnUse {
  std::string name;
  Role role = Role::kFeature;
  bool optional = false;  // if not, a file that names its columns must have this one
};

// External memory. Any field that is set asks for pages on disk, and none changes a result.
struct Paging {
  std::string cache = {};    // a folder, or the start of a path; by default, the temporary folder
  int64_t memory_limit = 0;  // in bytes, for the whole of the work
  int64_t page_bytes = 0;    // about the size of a page; by default, to fit the limit
  int64_t sharers = 1;       // equal tasks that divide the limit, as a cross-validation's folds do

  bool on() const { return !cache.empty() || memory_limit > 0 || page_bytes > 0; }
};

// What a DMatrix is made from: another matrix, or a file and what to make of its columns.
struct MatrixRequest {
  DMatrix* source = nullptr;
  std::string path = {};
  std::vector<ColumnUse> uses = {};
  Role other_role = Role::kFeature;  // of the columns that `uses` does not name
  // If there are any, the source is of the same kind, and these are the rows to take. They rise.
  std::span<const int64_t> rows = {};
  DMatrix* cuts = nullptr;      // a matrix of the same kind, whose cuts to take
  const void* input = nullptr;  // a struct that both sides know by the matrix's name
  Paging paging = {};
};

}  // namespace graft
