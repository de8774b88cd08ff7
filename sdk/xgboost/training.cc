// The calls that make a booster, train it and score it.
#include "api_booster.h"
#include "graft/internal/array_access.h"
#include "interfaces.h"
#include "library.h"

using namespace graft;
using namespace graft::xgboost;

namespace {

// Graft would number other labels itself, and the client would take those numbers for its own.
void RequireClassNumbers(Learner& learner, const Dataset& data) {
  learner.Prepare(data);
  learner.Read([&](const Model& model) {
    if (model.classes.empty() || !data.Info().classes.empty()) return;
    Fail("the labels run from {} to {}, but {} needs classes that are numbered from 0",
         model.classes.front(), model.classes.back(), model.objective);
  });
}

void Boost(ApiBooster& booster, Matrix& matrix, const Array& gradients, const Array& hessians) {
  const auto fetched = [&](const Array& given, std::vector<float>& values) {
    const Array array = AsRows(given, matrix.rows());
    values = FloatsOf(array, booster.learner().host());
    return View<const float>::ColumnMajor(values.data(), array.rows, array.columns);
  };
  std::vector<float> first;
  std::vector<float> second;
  booster.learner().Boost(booster.ToTrainOn(matrix), fetched(gradients, first),
                          fetched(hessians, second));
}

}  // namespace

int XGBoosterCreate(const DMatrixHandle matrices[], bst_ulong count, BoosterHandle* out) {
  return Create(out, [&] {
    auto booster = std::make_unique<ApiBooster>();
    for (DMatrixHandle matrix : ListAt(matrices, count, "matrices")) {
      booster->Expect(As<Matrix>(matrix).data().Info());
    }
    return booster;
  });
}

int XGBoosterFree(BoosterHandle booster) { return Free<ApiBooster>(booster); }

int XGBoosterReset(BoosterHandle booster) {
  return Call([&] { As<ApiBooster>(booster).learner().Release(); });
}

int XGBoosterSetParam(BoosterHandle booster, const char* name, const char* value) {
  return Call(
      [&] { As<ApiBooster>(booster).SetParameter(TextAt(name, "name"), TextAt(value, "value")); });
}

int XGBoosterUpdateOneIter(BoosterHandle booster, int /*round*/, DMatrixHandle training) {
  return Call([&] {
    auto& trained = As<ApiBooster>(booster);
    const Dataset data = trained.ToTrainOn(As<Matrix>(training));
    if (trained.rounds() == 0) RequireClassNumbers(trained.learner(), data);
    trained.learner().Boost(data);
  });
}

int XGBoosterTrainOneIter(BoosterHandle booster, DMatrixHandle training, int /*round*/,
                          const char* gradients, const char* hessians) {
  return Call([&] {
    auto& matrix = As<Matrix>(training);
    Boost(As<ApiBooster>(booster), matrix, ArrayAnywhere(gradients, "gradients", !matrix.on_host()),
          ArrayAnywhere(hessians, "hessians", !matrix.on_host()));
  });
}

int XGBoosterBoostOneIter(BoosterHandle booster, DMatrixHandle training, float* gradients,
                          float* hessians, bst_ulong count) {
  return Call([&] {
    const int64_t size = CountOf(count, "gradients");
    Boost(As<ApiBooster>(booster), As<Matrix>(training),
          Array::Of(&At(gradients, "gradients"), size), Array::Of(&At(hessians, "hessians"), size));
  });
}

int XGBoosterEvalOneIter(BoosterHandle booster, int round, DMatrixHandle matrices[],
                         const char* names[], bst_ulong count, const char** out) {
  return Call([&] {
    auto& scored = As<ApiBooster>(booster);
    const std::span sets = ListAt(matrices, count, "matrices");
    std::string line = fmt::format("[{}]", round);
    for (size_t at = 0; const std::string& name : StringsAt(names, count, "names")) {
      const Dataset data = scored.ToScore(As<Matrix>(sets[at++]));
      if (scored.has_no_metric()) continue;
      for (const Score& score :
           About(name, [&] { return scored.Serving()->Evaluate(name, data); })) {
        line += fmt::format("\t{}-{}:{:.17f}", name, score.metric, score.value);
      }
    }
    scored.results().Give(std::move(line), out);
  });
}
