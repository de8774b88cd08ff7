// The fixture of the tests whose arrays lie on the device under test.
#pragma once

#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "graft/arrays.h"
#include "graft/buffer.h"
#include "graft/page_view.h"
#include "graft/runtime.h"
#include "support/errors.h"
#include "training/training.h"

namespace graft::test {

using Floats = std::vector<float>;
using Strings = std::vector<std::string>;

// Equal, with any NaN for a NaN.
testing::Matcher<Floats> Are(const Floats& expected);

class ArrayTest : public TrainingTest {
 protected:
  // A row-major copy on the device, which the Array owns.
  template <class T>
  Array Put(const std::vector<T>& values, int64_t columns = 1) {
    return Upload(Array::Of(values.data(), std::ssize(values) / columns, columns));
  }
  // Likewise, of an array on the host that is contiguous. Its mask and its words go with it.
  Array Upload(Array array);

  template <class T>
  std::vector<T> Download(const void* data, int64_t count) {
    std::vector<T> values(count);
    context().Copy(values.data(), static_cast<const T*>(data), count);
    context().Wait();
    return values;
  }

  // Row by row, as a predictor would read them. Every page must be on the device.
  Floats Cells(const Dataset& data);

  // All zeros.
  Dataset Blank(int64_t rows, int64_t columns = 1) {
    return FromDense(Put(Floats(rows * columns), columns));
  }

  Floats Score(const Model& model, const Dataset& data, const std::string& settings = "") const {
    return Scorer(model, On(settings), host_).Predict(data);
  }

  // The one that holds the test's arrays.
  const Runtime& runtime();
  Context context() { return runtime().context(); }

 private:
  std::optional<Runtime> runtime_;
};

Array ColumnOf(Array matrix, int64_t column);
Array Reversed(Array array);
Array Transposed(Array matrix);
Array WithWords(Array indices, Strings words);

}  // namespace graft::test
