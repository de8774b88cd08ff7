// A device's predictor, with a sample's rows in that device's memory.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "graft/buffer.h"
#include "graft/runtime.h"
#include "plugins/predictors/sample.h"

namespace graft::test {

// Padded rows have unused cells between and after the columns, and run backwards.
enum class Layout { kRowMajor, kColumnMajor, kPadded, kCsr, kCsrWithZeros };

class Rig {
 public:
  // Loads the sample's forest.
  Rig(const std::string& device, const Sample& sample, Layout layout = Layout::kRowMajor);

  Context context() const { return runtime_.context(); }
  Predictor& predictor() const { return *predictor_; }
  Page Rows(int64_t first, int64_t count) const;
  Page page() const { return Rows(0, page_.rows); }

  // Rows x outputs, row by row. It accumulates if given margins to start from.
  std::vector<float> Predict(const Page& page, std::span<const float> start = {},
                             bool apply_link = false) const;
  // Rows x values, row by row.
  std::vector<float> Explain(const Page& page, Explained kind, bool approximate = false) const;

 private:
  Page UploadDense(const Sample& sample, Layout layout);
  Page UploadCsr(const Sample& sample);

  Runtime runtime_;
  std::unique_ptr<Predictor> predictor_;
  int32_t outputs_;
  int64_t columns_;
  int64_t trees_;
  Buffer<float> values_;
  Buffer<int64_t> offsets_;
  Buffer<int32_t> indices_;
  Page page_;
};

testing::AssertionResult SameBits(std::span<const float> actual, std::span<const float> expected);
// To 1e-5, relative or absolute.
testing::AssertionResult Close(std::span<const float> actual, std::span<const double> expected);

}  // namespace graft::test
