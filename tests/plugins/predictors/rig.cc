#include "plugins/predictors/rig.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "graft/page_view.h"

namespace graft::test {
namespace {

constexpr float kRubbish = 12345;

testing::AssertionResult Match(auto actual, auto expected, const auto& agree) {
  if (actual.size() != expected.size()) {
    return testing::AssertionFailure() << actual.size() << " values, not " << expected.size();
  }
  for (size_t i = 0; i < actual.size(); ++i) {
    if (!agree(actual[i], expected[i])) {
      return testing::AssertionFailure()
             << "value " << i << " is " << actual[i] << ", not " << expected[i];
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace

Rig::Rig(const std::string& device, const Sample& sample, Layout layout)
    : runtime_(device),
      predictor_(runtime_.MakePredictor("default")),
      outputs_(sample.shape.outputs),
      columns_(sample.shape.columns()),
      trees_(std::ssize(sample.trees)),
      values_(context()),
      offsets_(context()),
      indices_(context()),
      page_(layout >= Layout::kCsr ? UploadCsr(sample) : UploadDense(sample, layout)) {
  page_.absent_is_zero = layout == Layout::kCsrWithZeros ? 1 : 0;
  predictor_->Load(sample.forest());
}

Page Rig::UploadDense(const Sample& sample, Layout layout) {
  const int64_t rows = sample.shape.rows;
  const int64_t columns = sample.shape.columns();
  const int64_t width = layout == Layout::kPadded ? 2 * columns + 3 : columns;
  const auto arrange = [&](float* data, int32_t device) -> View<float> {
    if (layout == Layout::kRowMajor) return {data, rows, columns, device};
    if (layout == Layout::kColumnMajor)
      return View<float>::ColumnMajor(data, rows, columns, device);
    return {data + (rows - 1) * width, rows, columns, -width, 2, device};
  };
  std::vector<float> values(rows * width, kRubbish);
  const View<float> host = arrange(values.data(), GRAFT_HOST);
  for (int64_t row = 0; row < rows; ++row) {
    for (int32_t feature = 0; feature < sample.shape.features; ++feature) {
      host(row, feature * sample.shape.spacing) = sample.Cell(row, feature).value_or(kMissing);
    }
  }
  values_.Upload(values);
  return DensePage(arrange(values_.data(), context().device()));
}

Page Rig::UploadCsr(const Sample& sample) {
  std::vector<int64_t> offsets = {0};
  std::vector<int32_t> indices;
  std::vector<float> values;
  for (int64_t row = 0; row < sample.shape.rows; ++row) {
    for (int32_t feature = 0; feature < sample.shape.features; ++feature) {
      if (!sample.Cell(row, feature)) continue;
      indices.push_back(feature * sample.shape.spacing);
      values.push_back(*sample.Cell(row, feature));
    }
    if (row % 3 == 0) {  // past the last column that any tree reads
      indices.push_back(sample.shape.features * sample.shape.spacing + row % 2);
      values.push_back(kRubbish);
    }
    offsets.push_back(std::ssize(values));
  }
  offsets_.Upload(offsets);
  indices_.Upload(indices);
  values_.Upload(values);
  Page page = CsrPage({offsets_.data(), offsets.size()}, {indices_.data(), indices.size()},
                      {values_.data(), values.size()});
  page.values.device = page.offsets.device = page.indices.device = context().device();
  return page;
}

Page Rig::Rows(int64_t first, int64_t count) const {
  Page page = page_;
  page.first_row = first;
  page.rows = count;
  if (page.layout == GRAFT_DENSE) {
    page.values = View<const float>(page.values).Rows(first, count);
  } else {
    page.offsets = View<const int64_t>(page.offsets).Rows(first, count + 1);
  }
  return page;
}

std::vector<float> Rig::Predict(const Page& page, std::span<const float> start,
                                bool apply_link) const {
  const std::vector<float> rubbish(page.rows * outputs_, kRubbish);
  const Buffer<float> margins(context(), start.empty() ? std::span(rubbish) : start);
  predictor_->Predict({page, View(margins.data(), page.rows, outputs_, context().device()),
                       !start.empty(), apply_link});
  return margins.Download();
}

std::vector<float> Rig::Explain(const Page& page, Explained kind, bool approximate) const {
  const int64_t lines = kind == Explained::kInteractions ? columns_ + 1 : 1;
  const int64_t width = kind == Explained::kLeaves ? trees_ : outputs_ * lines * (columns_ + 1);
  const Buffer<float> out(context(), std::vector<float>(page.rows * width, kRubbish));
  predictor_->Explain(
      {page, View(out.data(), page.rows, width, context().device()), columns_, kind, approximate});
  return out.Download();
}

testing::AssertionResult SameBits(std::span<const float> actual, std::span<const float> expected) {
  return Match(actual, expected, [](float a, float b) {
    return std::bit_cast<uint32_t>(a) == std::bit_cast<uint32_t>(b);
  });
}

testing::AssertionResult Close(std::span<const float> actual, std::span<const double> expected) {
  return Match(actual, expected, [](double a, double b) {
    return std::abs(a - b) <= 1e-5 * std::max(1.0, std::abs(b));
  });
}

}  // namespace graft::test
