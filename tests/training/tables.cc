#include "training/tables.h"

#include <cmath>
#include <memory>
#include <random>

#include "graft/page_view.h"

namespace graft::test {
namespace {

class Random {
 public:
  explicit Random(uint32_t seed) : engine_(seed) {}

  double Share() { return static_cast<double>(engine_()) * 0x1p-32; }

  float Cell(const Kind& kind) {
    if (Share() < kind.missing) return kMissing;
    if (Share() < kind.zeros) return 0;
    return static_cast<float>(kind.values > 0 ? std::floor(Share() * kind.values)
                                              : Share() * 6 - 3);
  }

 private:
  std::mt19937 engine_;
};

std::vector<float> Labels(const Table& table, int classes, Random& random) {
  std::vector<float> labels(table.rows());
  for (float& label : labels) label = static_cast<float>(random.Share());
  for (const std::vector<float>& feature : table.features) {
    const auto pace = static_cast<float>(1 + random.Share());
    const auto if_missing = static_cast<float>(4 * random.Share() - 2);
    for (size_t row = 0; row < labels.size(); ++row) {
      labels[row] += IsMissing(feature[row]) ? if_missing : std::sin(pace * feature[row]);
    }
  }
  if (classes == 0) return labels;
  for (float& label : labels) label = static_cast<float>(std::lround(std::abs(label)) % classes);
  return labels;
}

// Pages share their arrays, so one that is read after its time holds another's cells.
class TableMatrix : public DMatrix {
 public:
  TableMatrix(Table table, Form form)
      : table_(std::move(table)),
        form_(form),
        labels_(oracle::Joined(table_.targets)),
        bounds_(oracle::Joined(table_.bounds)) {
    info_.rows = table_.rows();
    info_.pages = form.pages;
    info_.columns = table_.columns;
    info_.columns.resize(table_.features.size());
    if (!labels_.empty()) {
      info_.labels = View<float>::ColumnMajor(labels_.data(), info_.rows, table_.targets.size());
    }
    if (!table_.weights.empty()) info_.weights = View(table_.weights.data(), info_.rows);
    if (!bounds_.empty())
      info_.label_bounds = View<float>::ColumnMajor(bounds_.data(), info_.rows, 2);
    if (!table_.queries.empty()) info_.queries = View(table_.queries.data(), info_.rows);
    for (int64_t page = 0; page < form.pages; ++page) {
      Fill(page);
      info_.entries += std::ssize(values_);
    }
  }

  const MatrixInfo& Info() const override { return info_; }

  Page ReadPage(int64_t index) override {
    if (index != filled_) Fill(index);
    if (!dense()) return CsrPage(offsets_, indices_, values_, FirstRow(index));
    const int64_t rows = FirstRow(index + 1) - FirstRow(index);
    const int64_t width = std::ssize(info_.columns);
    return DensePage(form_.layout == Layout::kRowMajor
                         ? View(values_.data(), rows, width)
                         : View<float>::ColumnMajor(values_.data(), rows, width),
                     FirstRow(index));
  }

 private:
  bool dense() const {
    return form_.layout == Layout::kRowMajor || form_.layout == Layout::kColumnMajor;
  }

  int64_t FirstRow(int64_t page) const {
    return info_.rows * page * page / (form_.pages * form_.pages);
  }

  bool Stores(int64_t row, int32_t column) const {
    const float value = table_.features[column][row];
    if (dense() || (row % 5 == 1 && column % 7 == 1)) return true;
    return form_.layout == Layout::kCsrWithoutZeros ? value != 0 : !IsMissing(value);
  }

  void Fill(int64_t page) {
    const int64_t begin = FirstRow(page);
    const int64_t end = FirstRow(page + 1);
    filled_ = page;
    values_.clear();
    indices_.clear();
    offsets_ = {0};
    if (form_.layout == Layout::kColumnMajor) {
      for (const auto& cells : table_.features) {
        values_.insert(values_.end(), cells.begin() + begin, cells.begin() + end);
      }
      return;
    }
    for (int64_t row = begin; row < end; ++row) {
      for (int32_t column = 0; column < std::ssize(table_.features); ++column) {
        if (!Stores(row, column)) continue;
        values_.push_back(table_.features[column][row]);
        indices_.push_back(column);
      }
      offsets_.push_back(std::ssize(values_));
    }
  }

  Table table_;
  Form form_;
  std::vector<float> labels_;
  std::vector<float> bounds_;
  MatrixInfo info_;
  int64_t filled_ = -1;
  std::vector<float> values_;
  std::vector<int32_t> indices_;
  std::vector<int64_t> offsets_;
};

}  // namespace

Table Generate(const Shape& shape) {
  Random random(shape.rows);
  Table table;
  for (const Kind& kind : shape.kinds) {
    for (int copy = 0; copy < kind.count; ++copy) {
      table.columns.push_back({.categorical = kind.categorical});
      for (int64_t row = 0; float& cell : table.features.emplace_back(shape.rows)) {
        cell = kind.exclusive && row++ / 3 % kind.count != copy ? 0 : random.Cell(kind);
      }
    }
  }
  for (int target = 0; target < shape.targets; ++target) {
    table.targets.push_back(Labels(table, shape.classes, random));
  }
  table.weights.resize(shape.weighted ? shape.rows : 0);
  for (float& weight : table.weights) weight = static_cast<float>(std::exp(4 * random.Share() - 2));
  return table;
}

Table Mixed(int64_t rows, int classes, int targets) {
  return Generate({.rows = rows,
                   .kinds = {{.count = 3},
                             {.count = 2, .missing = 0.2},
                             {.values = 3, .categorical = true},
                             {.values = 20, .categorical = true, .missing = 0.1},
                             {.values = 300, .categorical = true},
                             {.count = 9, .values = 30, .missing = 0.9},
                             {.values = 5}},
                   .targets = targets,
                   .classes = classes});
}

Table Exclusive(int64_t rows, int targets) {
  Table table =
      Generate({.rows = rows,
                .kinds = {{.count = 6, .values = 3, .exclusive = true},
                          {.count = 29},
                          {.count = 30, .values = 2, .exclusive = true},
                          {.count = 12, .values = 60, .missing = 0.1, .exclusive = true},
                          {.missing = 0.3},
                          {.count = 4, .values = 5, .categorical = true, .exclusive = true},
                          {.count = 14, .values = 2, .zeros = 0.9, .exclusive = true}},
                .targets = targets});
  table.features[1].back() = table.features[4].back() = 1;
  return table;
}

Table Grid() {
  Table table{{{}, {}, {}}, {{}}};
  for (int i = 0; i < 200; ++i) {
    const float a = table.features[0].emplace_back(i % 17);
    const float b = table.features[1].emplace_back(7 * i % 23);
    const float c = table.features[2].emplace_back(3 * i % 11);
    table.targets[0].push_back(a * b / 10 - c);
  }
  return table;
}

Dataset ToDataset(const Table& table, Form form) {
  return Dataset(std::make_shared<TableMatrix>(table, form));
}

}  // namespace graft::test
