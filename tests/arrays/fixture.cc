#include "arrays/fixture.h"

#include <utility>

namespace graft::test {

testing::Matcher<Floats> Are(const Floats& expected) {
  std::vector<testing::Matcher<float>> each;
  each.reserve(expected.size());
  for (const float value : expected) {
    each.push_back(IsMissing(value) ? testing::Matcher<float>(testing::IsNan()) : value);
  }
  return testing::ElementsAreArray(each);
}

const Runtime& ArrayTest::runtime() {
  if (!runtime_) runtime_.emplace(device());
  return *runtime_;
}

Array ArrayTest::Upload(Array array) {
  const auto blocks = std::make_shared<std::vector<Buffer<uint8_t>>>();
  const auto upload = [&](const void* from, int64_t bytes) {
    return blocks->emplace_back(context(), std::span(static_cast<const uint8_t*>(from), bytes))
        .data();
  };
  const int64_t mask_bytes = CeilDiv(array.first_bit + array.rows, 8);
  array.data = upload(array.data,
                      array.element == Element::kBit ? mask_bytes : array.rows * array.row_stride);
  if (array.validity != nullptr) array.validity = upload(array.validity, mask_bytes);
  context().Wait();
  array.kind = device();
  array.owner = blocks;
  return array;
}

Floats ArrayTest::Cells(const Dataset& data) {
  Floats cells;
  const auto width = static_cast<int32_t>(data.Info().columns.size());
  for (int64_t index = 0; index < data.Info().pages; ++index) {
    Page page = data.matrix()->ReadPage(index);
    EXPECT_EQ(page.first_row * width, std::ssize(cells));
    EXPECT_EQ(page.values.device, context().device());
    const View<const float> given = page.values;
    // From the lowest address to the highest.
    const int64_t down = (given.rows() - 1) * given.row_stride();
    const int64_t across = (given.columns() - 1) * given.column_stride();
    const int64_t lowest =
        given.empty() ? 0 : std::min<int64_t>(down, 0) + std::min<int64_t>(across, 0);
    Floats values = Download<float>(given.data() + lowest,
                                    given.empty() ? 0 : std::abs(down) + std::abs(across) + 1);
    auto offsets = Download<int64_t>(page.offsets.data, page.offsets.shape[0]);
    auto indices = Download<int32_t>(page.indices.data, page.indices.shape[0]);
    page.values.data = values.data() - lowest;
    page.offsets.data = offsets.data();
    page.indices.data = indices.data();
    for (int64_t at = 0; at < page.rows * width; ++at) {
      cells.push_back(PageView(page).At(at / width, static_cast<int32_t>(at % width)));
    }
  }
  return cells;
}

Array ColumnOf(Array matrix, int64_t column) {
  matrix.data = static_cast<const char*>(matrix.data) + column * matrix.column_stride;
  matrix.columns = 1;
  return matrix;
}

Array Reversed(Array array) {
  array.data = static_cast<const char*>(array.data) + (array.rows - 1) * array.row_stride;
  array.row_stride = -array.row_stride;
  return array;
}

Array Transposed(Array matrix) {
  std::swap(matrix.rows, matrix.columns);
  std::swap(matrix.row_stride, matrix.column_stride);
  return matrix;
}

Array WithWords(Array indices, Strings words) {
  indices.words = std::make_shared<const Strings>(std::move(words));
  return indices;
}

}  // namespace graft::test
