// The calls that predict, and the shapes in which XGBoost gives each kind of result.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>

#include "api_booster.h"
#include "graft/buffer.h"
#include "graft/internal/rounds.h"
#include "graft/page_view.h"
#include "graft/runtime.h"
#include "interfaces.h"

using namespace graft;
using namespace graft::xgboost;

namespace {

using Shape = std::vector<bst_ulong>;

// By the config's `type`.
constexpr std::array kOutputs{Output::kPrediction,    Output::kMargin,
                              Output::kContributions, Output::kApproximateContributions,
                              Output::kInteractions,  Output::kApproximateInteractions,
                              Output::kLeaves};

struct Request {
  Output output = Output::kPrediction;
  Rounds rounds = {};
  bool strict_shape = false;
  bool training = false;
  double missing = kMissing;
};

// A server passes the same text with every row, and reading it costs more than predicting one.
Request RequestIn(const char* text) {
  thread_local std::optional<std::pair<std::string, Request>> last;
  if (!last || text == nullptr || last->first != text) {
    const Config config(text);
    last = {text,
            {kOutputs[config.Integer("type", 0, std::ssize(kOutputs) - 1)],
             {config.Integer("iteration_begin", 0, INT32_MAX),
              config.Integer("iteration_end", 0, INT32_MAX)},
             config.Flag("strict_shape"),
             config.Flag("training"),
             config.Missing()}};
  }
  return last->second;
}

Output OutputOfOptions(int options) {
  const bool approximate = (options & 8) != 0;
  if ((options & 2) != 0) return Output::kLeaves;
  if ((options & 4) != 0) {
    return approximate ? Output::kApproximateContributions : Output::kContributions;
  }
  if ((options & 16) != 0) {
    return approximate ? Output::kApproximateInteractions : Output::kInteractions;
  }
  return (options & 1) != 0 ? Output::kMargin : Output::kPrediction;
}

// Rounds x outputs x parallel trees, where a vector leaf's outputs count as one.
Shape ShapeOfLeaves(const Model& model, Rounds rounds, bst_ulong trees) {
  const bst_ulong count = (rounds.end == 0 ? model.rounds() : rounds.end) - rounds.begin;
  const bst_ulong parallel = ParallelTrees(model);
  const bst_ulong outputs = model.rounds() == 0 ? 1 : model.round_offsets[1] / parallel;
  if (count * outputs * parallel != trees) {
    Fail("strict_shape needs rounds that all have the same number of trees");
  }
  return {count, outputs, parallel};
}

Shape ShapeOfRow(const Model& model, const Request& request, bst_ulong width) {
  const bst_ulong terms = model.columns.size() + 1;
  Shape shape{static_cast<bst_ulong>(model.outputs())};
  if (request.output == Output::kLeaves && request.strict_shape) {
    return ShapeOfLeaves(model, request.rounds, width);
  }
  switch (request.output) {
    case Output::kInteractions:
    case Output::kApproximateInteractions:
      shape.push_back(terms);
      [[fallthrough]];
    case Output::kContributions:
    case Output::kApproximateContributions:
      shape.push_back(terms);
      break;
    default:
      shape = {width};
  }
  if (shape[0] == 1 && !request.strict_shape) shape.erase(shape.begin());
  return shape;
}

Shape ShapeOf(const Learner& learner, const Request& request, int64_t rows, int64_t width) {
  Shape shape = learner.Read([&](const Model& model) { return ShapeOfRow(model, request, width); });
  shape.insert(shape.begin(), rows);
  return shape;
}

Results::Numbers Predict(ApiBooster& booster, const Dataset& data, const Request& request) {
  const std::shared_ptr<Learner> learner = booster.Serving();
  auto [values, width] = learner->Predict(data, request.output, request.rounds);
  return Results::Numbers::Of(std::move(values),
                              ShapeOf(*learner, request, data.Info().rows, width));
}

// Whether it asks for the margins that the next round's gradients are to follow. Only a run knows
// which trees that round drops. It leaves out rows of weight zero, so it is asked only if it must
// be.
bool StartsARound(ApiBooster& booster, Matrix& matrix, const Request& request) {
  if (!request.training || request.output != Output::kMargin || request.rounds != Rounds() ||
      matrix.rows() == 0)
    return false;
  if (booster.rounds() == 0 || booster.drops_trees()) return true;
  return matrix.data().Info().weights.empty() &&
         booster.learner().Keeps(matrix.For(booster.on_cpu()));
}

Results::Numbers Predict(ApiBooster& booster, Matrix& matrix, const Request& request) {
  if (!StartsARound(booster, matrix, request))
    return Predict(booster, booster.ToScore(matrix), request);
  std::vector<float> margins = booster.learner().NextMargins(booster.ToTrainOn(matrix));
  const int64_t width = std::ssize(margins) / matrix.rows();
  return Results::Numbers::Of(std::move(margins),
                              ShapeOf(booster.learner(), request, matrix.rows(), width));
}

Results::Numbers PredictOnGpu(ApiBooster& booster, const Dataset& data, const std::string& device,
                              const Request& request) {
  struct Memory {
    Runtime runtime;
    Buffer<float> values{runtime.context()};
  };
  const std::shared_ptr<Learner> learner = booster.Serving();
  const std::shared_ptr<const Scorer> scorer = learner->ScorerFor(request.rounds, device);
  const int64_t rows = data.Info().rows;
  const int64_t width = scorer->Width(request.output);
  const auto memory = std::make_shared<Memory>(Runtime(device, learner->host()));
  memory->values.Resize(rows * width);
  scorer->Predict(data, {memory->values.data(), rows, width, memory->runtime.context().device()},
                  request.output);
  return {ShapeOf(*learner, request, rows, width), memory->values.data(), memory};
}

// With no Dataset, whose making would take far longer than the rows.
std::optional<Results::Numbers> PredictFewPlainRows(ApiBooster& booster, const Features& features,
                                                    const Request& request) {
  std::vector<int64_t> offsets;
  const std::optional<Page> page = features.FewPlainRows(offsets);
  if (!page || !std::isnan(request.missing) || !booster.TakesPlain(features.columns())) {
    return std::nullopt;
  }
  const std::shared_ptr<const Scorer> scorer = booster.learner().ScorerFor(request.rounds);
  const int64_t width = scorer->Width(request.output);
  std::vector<float> values(page->rows * width);
  scorer->Predict(*page, {values.data(), page->rows, width}, request.output);
  return Results::Numbers::Of(std::move(values),
                              ShapeOf(booster.learner(), request, page->rows, width));
}

Results::Numbers Predict(ApiBooster& booster, const Features& features, const Proxy* proxy,
                         const Request& request) {
  if (proxy == nullptr || proxy->fields().empty()) {
    if (auto numbers = PredictFewPlainRows(booster, features, request)) return *std::move(numbers);
  }
  Dataset data = features.Borrow(request.missing, booster.learner().host());
  if (proxy != nullptr) data = proxy->Describe(data);
  data = booster.ToScore(data);
  const Origin& origin = features.origin();
  return origin.on_host() ? Predict(booster, data, request)
                          : PredictOnGpu(booster, data, origin.device, request);
}

int PredictInPlace(BoosterHandle handle, const auto& read, const char* config, DMatrixHandle proxy,
                   const bst_ulong** out_shape, bst_ulong* out_dimensions, const float** out) {
  return Call([&] {
    auto& booster = As<ApiBooster>(handle);
    const Request request = RequestIn(config);
    booster.results().Give(
        Predict(booster, read(), proxy != nullptr ? &As<Proxy>(proxy) : nullptr, request),
        out_shape, out_dimensions, out);
  });
}

}  // namespace

int XGBoosterPredictFromDMatrix(BoosterHandle booster, DMatrixHandle matrix, const char* config,
                                const bst_ulong** out_shape, bst_ulong* out_dimensions,
                                const float** out) {
  return Call([&] {
    auto& serving = As<ApiBooster>(booster);
    serving.results().Give(Predict(serving, As<Matrix>(matrix), RequestIn(config)), out_shape,
                           out_dimensions, out);
  });
}

int XGBoosterPredict(BoosterHandle booster, DMatrixHandle matrix, int options, unsigned tree_limit,
                     int training, bst_ulong* out_count, const float** out) {
  return Call([&] {
    auto& serving = As<ApiBooster>(booster);
    Request request{.output = OutputOfOptions(options), .training = training != 0};
    if (tree_limit > 0 && serving.rounds() > 0) {
      request.rounds.end =
          std::min(CeilDiv(tree_limit, serving.learner().Read(ParallelTrees)), serving.rounds());
    }
    const bst_ulong* shape = nullptr;
    bst_ulong dimensions = 0;
    serving.results().Give(Predict(serving, As<Matrix>(matrix), request), &shape, &dimensions, out);
    At(out_count, "out_count") =
        std::accumulate(shape, shape + dimensions, bst_ulong{1}, std::multiplies());
  });
}

int XGBoosterPredictFromDense(BoosterHandle booster, const char* array, const char* config,
                              DMatrixHandle proxy, const bst_ulong** out_shape,
                              bst_ulong* out_dimensions, const float** out) {
  const auto read = [&] { return Features::Dense(array, kOnHost); };
  return PredictInPlace(booster, read, config, proxy, out_shape, out_dimensions, out);
}

int XGBoosterPredictFromCudaArray(BoosterHandle booster, const char* array, const char* config,
                                  DMatrixHandle proxy, const bst_ulong** out_shape,
                                  bst_ulong* out_dimensions, const float** out) {
  const auto read = [&] { return Features::Dense(array, kOnGpu); };
  return PredictInPlace(booster, read, config, proxy, out_shape, out_dimensions, out);
}

int XGBoosterPredictFromColumnar(BoosterHandle booster, const char* columns, const char* config,
                                 DMatrixHandle proxy, const bst_ulong** out_shape,
                                 bst_ulong* out_dimensions, const float** out) {
  const auto read = [&] { return Features::Columnar(columns, kOnHost); };
  return PredictInPlace(booster, read, config, proxy, out_shape, out_dimensions, out);
}

int XGBoosterPredictFromCudaColumnar(BoosterHandle booster, const char* columns, const char* config,
                                     DMatrixHandle proxy, const bst_ulong** out_shape,
                                     bst_ulong* out_dimensions, const float** out) {
  const auto read = [&] { return Features::Columnar(columns, kOnGpu); };
  return PredictInPlace(booster, read, config, proxy, out_shape, out_dimensions, out);
}

int XGBoosterPredictFromCSR(BoosterHandle booster, const char* offsets, const char* indices,
                            const char* values, bst_ulong column_count, const char* config,
                            DMatrixHandle proxy, const bst_ulong** out_shape,
                            bst_ulong* out_dimensions, const float** out) {
  const auto read = [&] {
    return Features::Sparse(Features::Layout::kCsr, offsets, indices, values, column_count);
  };
  return PredictInPlace(booster, read, config, proxy, out_shape, out_dimensions, out);
}
