#include "data/spot_checked.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "graft/detail/fail.h"
#include "graft/internal/array_access.h"

namespace graft {
namespace {

// Up to 32 x 32 cells, evenly spread over the first page. None if it is in host memory.
std::vector<float> Spots(DMatrix& batch, const Host& host) {
  constexpr int64_t kSide = 32;
  if (batch.Info().rows == 0) return {};
  const View<const float> cells = batch.ReadPage(0).values;
  if (cells.device() == GRAFT_HOST || cells.empty()) return {};
  const int64_t rows = std::min(cells.rows(), kSide);
  const int64_t columns = std::min(cells.columns(), kSide);
  constexpr auto kBytes = int64_t{sizeof(float)};
  return FloatsOf({.data = cells.data(),
                   .rows = rows,
                   .columns = columns,
                   .row_stride = cells.rows() / rows * cells.row_stride() * kBytes,
                   .column_stride = cells.columns() / columns * cells.column_stride() * kBytes,
                   .kind = "gpu"},
                  host);
}

class Checked final : public Batches {
 public:
  Checked(std::shared_ptr<Batches> batches, Host host)
      : batches_(std::move(batches)), host_(std::move(host)) {}

  void Reset() override {
    at_ = 0;
    batches_->Reset();
  }

  std::optional<Dataset> Next() override {
    std::optional<Dataset> batch = batches_->Next();
    if (!batch) return batch;
    std::vector<float> spots = Spots(*batch->matrix(), host_);
    if (at_ == first_pass_.size()) {
      first_pass_.push_back(std::move(spots));
    } else if (!std::ranges::equal(spots, first_pass_[at_], IsSame)) {
      Fail(
          "the iterator gave other data on a later pass: batch {} has other features (after each "
          "reset it must give the same batches, which count from 0)",
          at_);
    }
    ++at_;
    return batch;
  }

  bool SeparatesQueries() const override { return batches_->SeparatesQueries(); }

 private:
  static bool IsSame(float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); }

  std::shared_ptr<Batches> batches_;
  Host host_;
  std::vector<std::vector<float>> first_pass_;
  size_t at_ = 0;
};

}  // namespace

std::shared_ptr<Batches> SpotChecked(std::shared_ptr<Batches> batches, const Host& host) {
  return std::make_shared<Checked>(std::move(batches), host);
}

}  // namespace graft
