#include "data/some_rows.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "data/rewrite.h"
#include "fail.h"

namespace graft {
namespace {

class SomeRowsMatrix final : public DMatrix {
 public:
  SomeRowsMatrix(std::shared_ptr<DMatrix> source, std::vector<int64_t> rows,
                 std::optional<Context> context)
      : source_(std::move(source)),
        rows_(std::move(rows)),
        context_(context),
        info_{RewriteRowInfo(source_->Info(), Plan(), storage_), std::ssize(rows_), CountEntries(),
              1, source_->Info().columns} {}

  const MatrixInfo& Info() const override { return info_; }

  Page ReadPage(int64_t index) override {
    const std::scoped_lock lock(mutex_);
    if (!copy_) copy_ = Rewrite(*source_, Plan(), context_ ? *context_ : HostOnly());
    return copy_->ReadPage(index);
  }

 private:
  Rewriting Plan() const {
    Rewriting plan = Unchanged(source_->Info());
    plan.rows = rows_;
    return plan;
  }

  // At most, where the offsets are on a device.
  int64_t CountEntries() const {
    int64_t entries = 0;
    auto row = rows_.begin();
    for (int64_t index = 0; index < source_->Info().pages; ++index) {
      const Page page = source_->ReadPage(index);
      if (page.layout == GRAFT_CSR && page.offsets.device != GRAFT_HOST)
        return source_->Info().entries;
      for (; row != rows_.end() && *row < page.first_row + page.rows; ++row) {
        entries += PageView(page).Row(*row - page.first_row).size;
      }
    }
    return entries;
  }

  Context HostOnly() const {
    static constexpr GraftContext kNoDevice = [] {
      GraftContext context{};
      context.device = GRAFT_HOST;
      return context;
    }();
    if (source_->ReadPage(0).values.device != GRAFT_HOST) {
      Fail("a part of data in a GPU's memory can be trained on, but not scored");
    }
    return Context(&kNoDevice);
  }

  std::shared_ptr<DMatrix> source_;
  std::vector<int64_t> rows_;
  std::optional<Context> context_;
  MatrixStorage storage_;
  MatrixInfo info_;
  std::mutex mutex_;
  std::shared_ptr<DMatrix> copy_;
};

}  // namespace

std::shared_ptr<DMatrix> SomeRows(std::shared_ptr<DMatrix> source, std::vector<int64_t> rows,
                                  std::optional<Context> context) {
  return std::make_shared<SomeRowsMatrix>(std::move(source), std::move(rows), context);
}

}  // namespace graft
