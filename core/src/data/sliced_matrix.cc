#include "data/sliced_matrix.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "data/pass.h"
#include "graft/page_view.h"

namespace graft {
namespace {

constexpr int64_t kEntryBytes = sizeof(float) + sizeof(int32_t);
constexpr int64_t kSparseSliceBytes = 128 << 20;
constexpr int64_t kLargestSliceBytes = 64 << 20;

class SlicedMatrix final : public MatrixView {
 public:
  SlicedMatrix(std::shared_ptr<DMatrix> matrix, const Page& whole, int64_t page_bytes)
      : MatrixView(std::move(matrix)), whole_(whole), info_(source().Info()) {
    const int64_t bytes = std::max<int64_t>(BytesBefore(whole_.rows), 1);
    const int64_t each = CeilDiv(bytes, CeilDiv(bytes, page_bytes));
    do {
      const int64_t first = first_rows_.back();
      const int64_t wanted = BytesBefore(first) + each;
      first_rows_.push_back(PartitionPoint(first, whole_.rows,
                                           [&](int64_t row) { return BytesBefore(row) < wanted; }));
    } while (first_rows_.back() < whole_.rows);
    info_.pages = std::ssize(first_rows_) - 1;
  }

  const MatrixInfo& Info() const override { return info_; }

  Page ReadPage(int64_t index) override {
    return RowsOf(whole_, first_rows_[index], first_rows_[index + 1] - first_rows_[index]);
  }

 private:
  int64_t BytesBefore(int64_t row) const {
    if (whole_.layout == GRAFT_DENSE) return row * whole_.values.shape[1] * int64_t{sizeof(float)};
    const View<const int64_t> offsets = whole_.offsets;
    return (offsets(row) - offsets(0)) * kEntryBytes;
  }

  Page whole_;
  MatrixInfo info_;
  std::vector<int64_t> first_rows_ = {0};  // of each slice, and the end
};

}  // namespace

std::shared_ptr<DMatrix> Sliced(std::shared_ptr<DMatrix> source, int64_t page_bytes) {
  const bool asked = page_bytes > 0;
  if (source->Info().pages != 1) return source;
  if (!asked && source->Info().entries * kEntryBytes <= kSparseSliceBytes) return source;
  const Pass pass(*source);
  const Page whole = source->ReadPage(0);
  if (whole.values.device != GRAFT_HOST || (!asked && whole.layout == GRAFT_DENSE)) return source;
  return std::make_shared<SlicedMatrix>(std::move(source), whole,
                                        asked ? page_bytes : kSparseSliceBytes);
}

int64_t SliceBytes(const Paging& paging) {
  if (paging.page_bytes > 0 || !paging.on()) return paging.page_bytes;
  if (paging.memory_limit == 0) return kLargestSliceBytes;
  return std::min(CeilDiv(paging.memory_limit, 64 * paging.sharers), kLargestSliceBytes);
}

}  // namespace graft
