#include "graft/batches.h"

#include <algorithm>
#include <utility>

#include "fail.h"
#include "graft/abi/batches.h"
#include "graft/matrix_bridge.h"
#include "graft/runtime.h"

namespace graft {
namespace {

// The matrix "batches", and the iterator that it calls back.
class Joined {
 public:
  Joined(std::shared_ptr<Batches> batches, bool lasting, const Host& host)
      : batches_(std::move(batches)) {
    const GraftBatches input{
        sizeof input,
        this,
        [](void* self) { return Guard([&] { static_cast<Joined*>(self)->Reset(); }); },
        [](void* self, GraftMatrix* batch) {
          return Guard([&] { *batch = static_cast<Joined*>(self)->Next(); });
        },
        batches_->SeparatesQueries(),
        lasting};
    matrix_ = Runtime("", host).MakeMatrix("batches", {.input = &input});
  }

  DMatrix* matrix() const { return matrix_.get(); }

 private:
  void Reset() {
    batch_.reset();
    batches_->Reset();
  }

  GraftMatrix Next() {
    batch_.reset();  // so that two are never in memory together
    batch_ = batches_->Next();
    return batch_ ? exported_.emplace(*batch_->matrix()).Handle() : GraftMatrix{};
  }

  std::shared_ptr<Batches> batches_;
  std::optional<Dataset> batch_;
  std::optional<bridge::ExportedMatrix> exported_;
  std::unique_ptr<DMatrix> matrix_;
};

class List final : public Batches {
 public:
  explicit List(std::vector<Dataset> parts) : parts_(std::move(parts)) {}

  void Reset() override { next_ = 0; }
  std::optional<Dataset> Next() override {
    return next_ < parts_.size() ? std::optional(parts_[next_++]) : std::nullopt;
  }
  bool SeparatesQueries() const override { return true; }

 private:
  std::vector<Dataset> parts_;
  size_t next_ = 0;
};

Dataset Join(std::shared_ptr<Batches> batches, bool lasting, const Host& host) {
  const auto joined = std::make_shared<Joined>(std::move(batches), lasting, host);
  return Dataset(std::shared_ptr<DMatrix>(joined, joined->matrix()));
}

}  // namespace

Dataset FromBatches(std::shared_ptr<Batches> batches, Paging paging, const Host& host) {
  if (!batches) Fail("the iterator is null");
  return Join(std::move(batches), /*lasting=*/false, host).Paged(std::move(paging));
}

Dataset Append(std::vector<Dataset> parts, const Host& host) {
  const auto paged = std::ranges::find_if(parts, &Paging::on, &Dataset::paging);
  Paging paging = paged != parts.end() ? paged->paging() : Paging();
  return Join(std::make_shared<List>(std::move(parts)), /*lasting=*/true, host)
      .Paged(std::move(paging));
}

}  // namespace graft
