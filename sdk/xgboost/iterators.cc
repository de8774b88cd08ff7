// The calls that make a matrix from the caller's batches.
#include <filesystem>
#include <utility>

#include "graft/batches.h"
#include "graft/binned.h"
#include "interfaces.h"
#include "library.h"
#include "matrix.h"

using namespace graft;
using namespace graft::xgboost;

namespace {

class Callbacks final : public Batches {
 public:
  // Takes the first batch, which says where they all lie.
  Callbacks(DataIterHandle iterator, DMatrixHandle proxy, DataIterResetCallback* reset,
            XGDMatrixCallbackNext* next, const Config& config)
      : iterator_(iterator),
        proxy_(&As<Proxy>(proxy)),
        reset_(&At(reset, "reset")),
        next_(&At(next, "next")),
        missing_(config.Missing()),
        host_(MakeHost(config)) {
    reset_(iterator_);
    if (next_(iterator_) == 0) Fail("the iterator gave no batches");
    origin_ = proxy_->features().origin();
  }

  void Reset() override {
    if (!at_first_) reset_(iterator_);
  }

  std::optional<Dataset> Next() override {
    if (!std::exchange(at_first_, false) && next_(iterator_) == 0) return std::nullopt;
    return proxy_->Describe(proxy_->features().Borrow(missing_, host_));
  }

  bool SeparatesQueries() const override { return true; }

  const Host& host() const { return host_; }
  const Origin& origin() const { return origin_; }

  // Leaves the iterator at its start. The batches pass on nothing of these two fields.
  std::unique_ptr<Matrix> Finish(Dataset data, std::string device, bool binned) {
    Reset();
    auto matrix = std::make_unique<Matrix>(
        std::move(data), Origin{std::move(device), origin_.integer_categories, binned});
    for (const auto& [name, value] : proxy_->fields()) {
      if (name == "feature_type" || name == "feature_weights") matrix->Set(name, value);
    }
    return matrix;
  }

 private:
  DataIterHandle iterator_;
  Proxy* proxy_;
  DataIterResetCallback* reset_;
  XGDMatrixCallbackNext* next_;
  double missing_;
  Host host_;
  Origin origin_;
  bool at_first_ = true;  // The proxy holds the first batch, which Next has yet to give.
};

Paging OnDisk(const Config& config) {
  const std::string prefix = config.Text("cache_prefix");
  return {.cache = prefix.empty() ? std::filesystem::temp_directory_path().string() : prefix};
}

std::unique_ptr<Matrix> Bin(const std::shared_ptr<Callbacks>& batches, DMatrixHandle reference,
                            const Config& config, const Paging& paging) {
  const auto binned = [&](const Dataset& data, const std::string& device) {
    Parameters parameters{{"device", device}};
    if (config.Find("max_bin")) parameters.emplace_back("max_bin", config.Text("max_bin"));
    return Binned(data, parameters, batches->host());
  };
  const Dataset data = FromBatches(batches, paging, batches->host());
  std::string device = batches->origin().device;
  if (reference == nullptr) return batches->Finish(binned(data, device), device, /*binned=*/true);

  // The bins go to a GPU if either side is on one.
  const Matrix& like = As<Matrix>(reference);
  if (!like.on_host()) device = like.origin().device;
  const bool ready = like.origin().binned && like.origin().device == device;
  return batches->Finish(BinnedLike(data, ready ? like.data() : binned(like.data(), device)),
                         device, /*binned=*/true);
}

// Copies the batches of XGDMatrixCreateFromDataIter.
struct Holder {
  float missing;
  std::vector<Dataset> parts = {};
  std::optional<std::string> failure = {};  // The caller may not pass it on.

  void Add(const XGBoostBatchCSR& batch) {
    const int64_t rows = CountOf(batch.size, "rows");
    const std::span offsets = ListAt(batch.offset, rows + 1, "offsets");
    const Features features(
        {Array::Of(offsets.data(), rows + 1), Array::Of(batch.index, offsets.back()),
         Array::Of(batch.value, offsets.back())},
        Features::Layout::kCsr, CountOf(batch.columns, "columns"));
    const auto list = [&](const float* values) { return Array::Of(values, values ? rows : 0); };
    parts.push_back(With(features.Copy(missing, MakeHost()),
                         {{"label", list(batch.label)}, {"weight", list(batch.weight)}}));
  }

  static int Take(DataHolderHandle handle, XGBoostBatchCSR batch) {
    auto* holder = static_cast<Holder*>(handle);
    const int status = Call([&] { At(holder, "holder").Add(batch); });
    if (status != 0 && holder != nullptr) holder->failure = XGBGetLastError();
    return status;
  }
};

int SetFeatures(DMatrixHandle proxy, const auto& read) {
  return Call([&] { As<Proxy>(proxy).SetFeatures(read); });
}

}  // namespace

int XGProxyDMatrixCreate(DMatrixHandle* out) {
  return Create(out, [] { return std::make_unique<Proxy>(); });
}

int XGProxyDMatrixSetDataDense(DMatrixHandle proxy, const char* array) {
  return SetFeatures(proxy, [&] { return Features::Dense(array, kOnHost); });
}

int XGProxyDMatrixSetDataCudaArrayInterface(DMatrixHandle proxy, const char* array) {
  return SetFeatures(proxy, [&] { return Features::Dense(array, kOnGpu); });
}

int XGProxyDMatrixSetDataColumnar(DMatrixHandle proxy, const char* columns) {
  return SetFeatures(proxy, [&] { return Features::Columnar(columns, kOnHost); });
}

int XGProxyDMatrixSetDataCudaColumnar(DMatrixHandle proxy, const char* columns) {
  return SetFeatures(proxy, [&] { return Features::Columnar(columns, kOnGpu); });
}

int XGProxyDMatrixSetDataCSR(DMatrixHandle proxy, const char* offsets, const char* indices,
                             const char* values, bst_ulong column_count) {
  return SetFeatures(proxy, [&] {
    return Features::Sparse(Features::Layout::kCsr, offsets, indices, values, column_count);
  });
}

int XGDMatrixCreateFromCallback(DataIterHandle iterator, DMatrixHandle proxy,
                                DataIterResetCallback* reset, XGDMatrixCallbackNext* next,
                                const char* config, DMatrixHandle* out) {
  return Create(out, [&] {
    const Config given(config);
    Callbacks batches(iterator, proxy, reset, next, given);
    return batches.Finish(Spill(batches, OnDisk(given), batches.origin().device, batches.host()),
                          "cpu", /*binned=*/false);
  });
}

int XGQuantileDMatrixCreateFromCallback(DataIterHandle iterator, DMatrixHandle proxy,
                                        DMatrixHandle reference, DataIterResetCallback* reset,
                                        XGDMatrixCallbackNext* next, const char* config,
                                        DMatrixHandle* out) {
  return Create(out, [&] {
    const Config given(config);
    return Bin(std::make_shared<Callbacks>(iterator, proxy, reset, next, given), reference, given,
               Paging());
  });
}

int XGExtMemQuantileDMatrixCreateFromCallback(DataIterHandle iterator, DMatrixHandle proxy,
                                              DMatrixHandle reference, DataIterResetCallback* reset,
                                              XGDMatrixCallbackNext* next, const char* config,
                                              DMatrixHandle* out) {
  return Create(out, [&] {
    const Config given(config);
    return Bin(std::make_shared<Callbacks>(iterator, proxy, reset, next, given), reference, given,
               OnDisk(given));
  });
}

int XGDMatrixCreateFromDataIter(DataIterHandle iterator, XGBCallbackDataIterNext* next,
                                const char* /*cache*/, float missing, DMatrixHandle* out) {
  return Create(out, [&] {
    Holder holder{missing};
    for (bool more = true; more;) {
      more = At(next, "next")(iterator, Holder::Take, &holder) != 0;
      if (holder.failure) throw Error(*holder.failure);
    }
    if (holder.parts.empty()) Fail("the iterator gave no batches");
    return std::make_unique<Matrix>(Append(std::move(holder.parts), MakeHost()));
  });
}
