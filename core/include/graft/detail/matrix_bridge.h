// A DMatrix crosses the ABI in both directions, so the core and the SDK share these two halves.
#pragma once

#include <algorithm>
#include <cstring>
#include <deque>
#include <string>
#include <vector>

#include "graft/dmatrix.h"
#include "graft/status.h"

namespace graft::detail {

// The reverse of Widen: fills as much of a struct as its maker has room for.
template <class Struct>
void Narrow(Struct whole, Struct* older) {
  whole.size = older->size;
  std::memcpy(older, &whole, std::min(whole.size, sizeof whole));
}

// Keeps the arrays of pointers behind GraftStrings. The strings themselves are borrowed.
class StringLists {
 public:
  GraftStrings Add(const std::vector<std::string>& strings) {
    if (strings.empty()) return {};
    std::vector<const char*>& items = lists_.emplace_back();
    for (const std::string& text : strings) items.push_back(text.c_str());
    return {items.data(), std::ssize(items)};
  }

 private:
  std::deque<std::vector<const char*>> lists_;
};

inline std::vector<std::string> ToVector(GraftStrings strings) {
  return {strings.items, strings.items + strings.count};
}

// Offers a DMatrix, which must outlive it, as a GraftMatrix.
class ExportedMatrix {
 public:
  explicit ExportedMatrix(DMatrix& matrix) : matrix_(&matrix) {}

  template <bool kSelectsRows = false, bool kSharesCuts = false>
  static const GraftMatrixTable* Table() {
    static constexpr GraftMatrixTable kTable{
        sizeof(GraftMatrixTable),
        [](void* self, GraftMatrixInfo* info) {
          return Guard([&] { Narrow(Self(self).Describe(), info); });
        },
        [](void* self, int64_t index, GraftPage* page) {
          return Guard([&] { Narrow(Self(self).matrix_->ReadPage(index), page); });
        },
        [](void* self, const char* layout) { return Self(self).matrix_->Native(layout); },
        kSelectsRows,
        kSharesCuts};
    return &kTable;
  }

  GraftMatrix Handle() { return {this, Table()}; }

 private:
  static ExportedMatrix& Self(void* self) { return *static_cast<ExportedMatrix*>(self); }

  GraftMatrixInfo Describe() {
    const MatrixInfo& info = matrix_->Info();
    if (columns_.empty()) {
      columns_.reserve(info.columns.size());
      for (const Column& column : info.columns) {
        columns_.push_back(
            {column.name.c_str(), column.categorical, lists_.Add(column.categories)});
      }
      classes_ = lists_.Add(info.classes);
    }
    return {sizeof(GraftMatrixInfo),
            info.rows,
            info.entries,
            info.pages,
            std::ssize(columns_),
            columns_.data(),
            info.labels,
            classes_,
            info.weights,
            info.base_margins,
            info.label_bounds,
            info.queries,
            info.feature_weights,
            info.streamed ? 1 : 0};
  }

  DMatrix* matrix_;
  StringLists lists_;
  std::vector<GraftColumn> columns_;
  GraftStrings classes_{};
};

// A GraftMatrix, which must outlive it, as a DMatrix.
class ImportedMatrix : public DMatrix {
 public:
  explicit ImportedMatrix(GraftMatrix matrix) : self_(matrix.self), table_(Widen(matrix.table)) {
    GraftMatrixInfo info{};
    info.size = sizeof info;
    Check(table_.describe(self_, &info));
    info_ = {{info.labels, ToVector(info.classes), info.weights, info.base_margins,
              info.label_bounds, info.queries},
             info.rows,
             info.entries,
             info.pages,
             {},
             info.feature_weights,
             info.streamed != 0};
    info_.columns.reserve(info.column_count);
    for (const GraftColumn& column : std::span(info.columns, info.column_count)) {
      info_.columns.push_back({column.name, column.categorical != 0, ToVector(column.categories)});
    }
  }

  const MatrixInfo& Info() const override { return info_; }

  Page ReadPage(int64_t index) override {
    Page page{};
    page.size = sizeof page;
    Check(table_.read_page(self_, index, &page));
    return page;
  }

  const void* Native(std::string_view layout) const override {
    return table_.native != nullptr ? table_.native(self_, std::string(layout).c_str()) : nullptr;
  }

 private:
  void* self_;
  GraftMatrixTable table_;
  MatrixInfo info_;
};

}  // namespace graft::detail
