#include "data/numbers_as_names.h"

#include <fmt/format.h>

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "data/rewrite.h"

namespace graft {
namespace {

class NamedNumbers final : public MatrixView {
 public:
  NamedNumbers(std::shared_ptr<DMatrix> matrix, std::span<const int32_t> columns, Context context)
      : MatrixView(std::move(matrix)),
        context_(context),
        info_(source().Info()),
        codes_(info_.columns.size()) {
    for (const int32_t column : columns) {
      info_.columns[column].categorical = true;
      codes_[column].emplace();
    }
    ForEachCell(source(), context_, [&](int64_t /*row*/, int32_t column, float value) {
      if (!codes_[column] || IsMissing(value)) return;
      std::vector<std::string>& names = info_.columns[column].categories;
      if (codes_[column]->try_emplace(value, names.size()).second) {
        names.push_back(fmt::to_string(value + 0.0));  // -0 is 0
      }
    });
  }

  const MatrixInfo& Info() const override { return info_; }

  Page ReadPage(int64_t index) override {
    Page page = host_.emplace(source().ReadPage(index), context_).page();
    const PageView view(page);
    values_.clear();
    for (int64_t row = 0; row < view.rows(); ++row) {
      const RowView cells = view.Row(row);
      for (int32_t entry = 0; entry < cells.size; ++entry) {
        values_.push_back(Encode(cells.column(entry), cells.value(entry)));
      }
    }
    if (view.dense()) {
      page.values = View<const float>(values_.data(), page.rows, std::ssize(info_.columns));
    } else {
      values_.insert(values_.begin(), View<const int64_t>(page.offsets)(0), 0);  // before row 0
      page.values = View<const float>(values_.data(), std::ssize(values_));
    }
    return page;
  }

 private:
  float Encode(int32_t column, float value) const {
    return codes_[column] && !IsMissing(value) ? codes_[column]->at(value) : value;
  }

  Context context_;
  MatrixInfo info_;
  std::vector<std::optional<std::map<float, float>>> codes_;  // of each number, by column
  std::optional<HostPage> host_;
  std::vector<float> values_;
};

}  // namespace

std::shared_ptr<DMatrix> NumbersAsNames(std::shared_ptr<DMatrix> data,
                                        std::span<const int32_t> columns, Context context) {
  return std::make_shared<NamedNumbers>(std::move(data), columns, context);
}

}  // namespace graft
