#include "data/sliced_matrix.h"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "graft/context.h"

namespace graft {
namespace {

constexpr int64_t kSliceEntries = 16 << 20;

class SlicedMatrix final : public DMatrix {
 public:
  SlicedMatrix(std::shared_ptr<DMatrix> source, const Page& whole)
      : source_(std::move(source)), whole_(whole), info_(source_->Info()) {
    const std::span<const int64_t> offsets = Offsets();
    const int64_t each = CeilDiv(info_.entries, CeilDiv(info_.entries, kSliceEntries));
    while (first_rows_.back() < whole_.rows) {
      const int64_t wanted = offsets[first_rows_.back()] + each;
      const int64_t end = std::ranges::lower_bound(offsets, wanted) - offsets.begin();
      first_rows_.push_back(std::min(end, whole_.rows));
    }
    info_.pages = std::ssize(first_rows_) - 1;
  }

  const MatrixInfo& Info() const override { return info_; }

  Page ReadPage(int64_t index) override {
    const int64_t first_row = first_rows_[index];
    const auto own = Offsets().subspan(first_row, first_rows_[index + 1] - first_row + 1);
    offsets_.resize(own.size());
    std::ranges::transform(own, offsets_.begin(), [&](int64_t at) { return at - own.front(); });
    const auto entries = static_cast<size_t>(offsets_.back());
    return CsrPage(offsets_, {View<const int32_t>(whole_.indices).data() + own.front(), entries},
                   {View<const float>(whole_.values).data() + own.front(), entries}, first_row);
  }

 private:
  std::span<const int64_t> Offsets() const {
    return {View<const int64_t>(whole_.offsets).data(), static_cast<size_t>(whole_.rows + 1)};
  }

  std::shared_ptr<DMatrix> source_;
  Page whole_;
  MatrixInfo info_;
  std::vector<int64_t> first_rows_ = {0};  // of each slice, and the end
  std::vector<int64_t> offsets_;
};

}  // namespace

std::shared_ptr<DMatrix> Sliced(std::shared_ptr<DMatrix> source) {
  if (source->Info().pages != 1 || source->Info().entries <= kSliceEntries) return source;
  const Page whole = source->ReadPage(0);
  if (whole.layout != GRAFT_CSR || whole.values.device != GRAFT_HOST) return source;
  return std::make_shared<SlicedMatrix>(std::move(source), whole);
}

}  // namespace graft
