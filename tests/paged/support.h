// What the tests of batches, caches and the binary form share.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <string>
#include <vector>

#include "graft/batches.h"
#include "support/files.h"
#include "training/device_matrix.h"
#include "training/training.h"

namespace graft::test {

using Floats = std::vector<float>;

template <class T>
View<const T> Of(const std::vector<T>& values, int64_t columns = 1) {
  return {values.data(), std::ssize(values) / columns, columns};
}

// Row by row.
template <class T>
std::vector<T> Items(View<const T> array) {
  std::vector<T> items;
  for (int64_t row = 0; row < array.rows(); ++row) {
    for (int64_t column = 0; column < array.columns(); ++column)
      items.push_back(array(row, column));
  }
  return items;
}

// All the features, row by row. They must be in host memory.
Floats Features(const Dataset& data);

// Whether the two have the same features, columns and row information, however they are paged.
testing::AssertionResult SameData(const Dataset& a, const Dataset& b);

// Rows `begin` to `end`, or every `step`th of them.
Table Slice(const Table& table, int64_t begin, int64_t end, int64_t step = 1);

// The files in the folder that this process holds open, though they have no names.
std::vector<std::filesystem::path> OpenIn(const TempDirectory& folder);

inline bool HoldsNothing(const TempDirectory& folder) {
  return std::filesystem::is_empty(folder.path()) && OpenIn(folder).empty();
}

// Mixed(rows), with named columns and every field but classes. Its groups are of ten rows.
Dataset WithEverything(int64_t rows, Form form = {});

inline const std::vector<Form> kEveryForm{
    {}, {Layout::kCsrWithoutMissing, 3}, {Layout::kColumnMajor, 2}, {Layout::kCsrWithoutMissing}};

class OnDeviceTest : public TrainingTest {
 protected:
  void SetUp() override {
    TrainingTest::SetUp();
    if (!IsSkipped() && !HasFailure()) runtime_.emplace(device());
  }

  // The same, with its features in the device's memory.
  Dataset Moved(const Dataset& data) const {
    return Dataset(std::make_shared<DeviceMatrix>(data, runtime_->context()));
  }

  std::optional<Runtime> runtime_;
};

// Makes each batch when it is asked for, so that a page kept too long is a use after free.
class Script final : public Batches {
 public:
  using Maker = std::function<std::optional<Dataset>(int pass, int batch)>;
  explicit Script(Maker make) : make_(std::move(make)) {}

  void Reset() override {
    ++pass_;
    batch_ = 0;
  }
  std::optional<Dataset> Next() override { return make_(pass_, batch_++); }

 private:
  Maker make_;
  int pass_ = -1;
  int batch_ = 0;
};

inline Dataset Scripted(Script::Maker make, Paging paging = {}) {
  return FromBatches(std::make_shared<Script>(std::move(make)), std::move(paging));
}

Dataset Listed(std::vector<Dataset> batches);

// The table, cut before each of these rows. Batch i has the form `forms[i % size]`.
Dataset InBatches(const Table& table, std::vector<int64_t> cuts, std::vector<Form> forms = {{}},
                  Paging paging = {});

}  // namespace graft::test
