#include "paged/support.h"

#include <numeric>
#include <utility>

#include "graft/page_view.h"

namespace graft::test {

namespace fs = std::filesystem;

Floats Features(const Dataset& data) {
  Floats cells;
  int64_t rows = 0;
  for (int64_t index = 0; index < data.Info().pages; ++index) {
    const Page page = data.matrix()->ReadPage(index);
    EXPECT_EQ(page.first_row, std::exchange(rows, rows + page.rows));
    for (int64_t row = 0; row < page.rows; ++row) {
      for (int32_t column = 0; column < std::ssize(data.Info().columns); ++column) {
        const float cell = PageView(page).At(row, column);
        cells.push_back(IsMissing(cell) ? kMissing : cell);
      }
    }
  }
  EXPECT_EQ(rows, data.Info().rows);
  return cells;
}

testing::AssertionResult SameData(const Dataset& a, const Dataset& b) {
  const auto same = [&](auto field) { return Items(a.Info().*field) == Items(b.Info().*field); };
  for (const auto& [equal, what] : std::initializer_list<std::pair<bool, const char*>>{
           {a.Info().rows == b.Info().rows, "rows"},
           {a.Info().columns == b.Info().columns, "columns"},
           {a.Info().classes == b.Info().classes, "classes"},
           {same(&RowInfo::labels), "labels"},
           {same(&RowInfo::weights), "weights"},
           {same(&RowInfo::base_margins), "base margins"},
           {same(&RowInfo::label_bounds), "label bounds"},
           {same(&RowInfo::queries), "query ids"},
           {same(&MatrixInfo::feature_weights), "feature weights"}}) {
    if (!equal) return testing::AssertionFailure() << "the " << what << " differ";
  }
  return SameBits(Features(a), Features(b));
}

Table Slice(const Table& table, int64_t begin, int64_t end, int64_t step) {
  const auto cut = [&]<class T>(const std::vector<T>& items) {
    std::vector<T> kept;
    for (int64_t row = begin; row < end && !items.empty(); row += step) kept.push_back(items[row]);
    return kept;
  };
  Table part{{}, {}, cut(table.weights), table.columns, cut(table.queries)};
  for (const Floats& column : table.features) part.features.push_back(cut(column));
  for (const Floats& column : table.targets) part.targets.push_back(cut(column));
  for (const Floats& column : table.bounds) part.bounds.push_back(cut(column));
  return part;
}

Dataset WithEverything(int64_t rows, Form form) {
  class Matrix final : public DMatrix {
   public:
    explicit Matrix(Dataset source) : source_(std::move(source)), info_(source_.Info()) {
      const int64_t width = std::ssize(info_.columns);
      numbers_.resize(2 * info_.rows + width);
      std::iota(numbers_.begin(), numbers_.end(), 1);
      info_.weights = {numbers_.data(), info_.rows};
      info_.base_margins = View<const float>::ColumnMajor(numbers_.data(), info_.rows, 2);
      info_.label_bounds = {numbers_.data(), info_.rows, 2};
      info_.feature_weights = {numbers_.data(), width};
    }
    const MatrixInfo& Info() const override { return info_; }
    Page ReadPage(int64_t index) override { return source_.matrix()->ReadPage(index); }

   private:
    Dataset source_;
    MatrixInfo info_;
    Floats numbers_;
  };
  Table table = Mixed(rows, 0, 2);
  table.columns.resize(table.features.size());
  for (int number = 0; Column & column : table.columns) {
    column.name = "größe \"<[\\\t" + std::to_string(number++);
  }
  for (int64_t row = 0; row < rows; ++row) table.queries.push_back((int64_t{1} << 40) - row / 10);
  return Dataset(std::make_shared<Matrix>(ToDataset(table, form)));
}

std::vector<fs::path> OpenIn(const TempDirectory& folder) {
  std::vector<fs::path> links;
  for (const fs::path& link : fs::directory_iterator("/proc/self/fd")) {
    std::error_code closed;
    if (fs::read_symlink(link, closed).parent_path() == fs::canonical(folder.path())) {
      links.push_back(link);
    }
  }
  return links;
}

Dataset Listed(std::vector<Dataset> batches) {
  return Scripted([batches = std::move(batches)](int, int batch) {
    return batch < std::ssize(batches) ? std::optional(batches[batch]) : std::nullopt;
  });
}

Dataset InBatches(const Table& table, std::vector<int64_t> cuts, std::vector<Form> forms,
                  Paging paging) {
  cuts.insert(cuts.begin(), 0);
  cuts.push_back(table.rows());
  return Scripted(
      [table, cuts, forms = std::move(forms)](int, int batch) -> std::optional<Dataset> {
        if (batch + 1 == std::ssize(cuts)) return std::nullopt;
        if (cuts[batch] == cuts[batch + 1]) return Dataset::Dense({});
        return ToDataset(Slice(table, cuts[batch], cuts[batch + 1]), forms[batch % forms.size()]);
      },
      std::move(paging));
}

}  // namespace graft::test
