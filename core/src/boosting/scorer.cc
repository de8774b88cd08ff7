#include "graft/scorer.h"

#include <algorithm>
#include <span>

#include "boosting/base_margins.h"
#include "boosting/evaluation.h"
#include "boosting/explanations.h"
#include "data/column_major.h"
#include "data/csr.h"
#include "data/dataset_state.h"
#include "data/pass.h"
#include "data/sliced_matrix.h"
#include "graft/detail/fail.h"
#include "graft/internal/agreement.h"
#include "model/check_model.h"
#include "model/check_tree.h"
#include "model/weighted_trees.h"
#include "parameters/known.h"
#include "parameters/names.h"
#include "team/all_rows.h"
#include "team/steps.h"

namespace graft {
namespace {

constexpr int64_t kPieceBytes = 16 << 20;  // of a result, where the data's paging sets no size

// The model's own parameters stand in for those that the caller leaves out.
Parameters WithRecorded(const Parameters& given, const Model& model,
                        const std::vector<Declared>& lists) {
  Parameters recorded = model.parameters;
  std::erase_if(recorded, [](const auto& item) { return !IsRecorded(item.first); });
  return WithDefaults(given, recorded, lists);
}

Dataset DatasetOf(const Page& page, const std::vector<Column>& columns) {
  if (page.layout == GRAFT_DENSE) return Dataset::Dense(page.values, {}, columns);
  const auto list = []<class T>(View<const T> items) {
    return std::span(items.data(), items.rows());
  };
  return Dataset::Csr(list(View<const int64_t>(page.offsets)),
                      list(View<const int32_t>(page.indices)), list(View<const float>(page.values)),
                      std::ssize(columns), {}, columns);
}

}  // namespace

class Scorer::State {
 public:
  State(const Model& model, const Parameters& given, const Host& host)
      : model_(model),
        given_(given),
        registry_(host.registry),
        options_(
            ReadOptions<PredictionOptions>(WithRecorded(given, model, {PredictionParameters()}))),
        runtime_(options_.device, options_.Apply(host)),
        context_(runtime_.context()),
        predictor_(runtime_.MakePredictor(options_.predictor, given)) {
    CheckParameters(host.registry->Components(runtime_.kind()));
    if (model.outputs() == 0) Fail("the model has no outputs");
    for (const Tree& tree : model.trees)
      CheckTree(tree, std::ssize(model.columns), model.outputs());
    CheckTreeWeights(model);
    predictor_->Load({WeightedTrees(model), model.base_scores, model.link});
  }

  int64_t Width(Output output) const {
    if (IsExplanation(output)) return ExplanationWidth(model_, output);
    return output == Output::kPrediction ? PredictionWidth(model_.link, model_.outputs())
                                         : model_.outputs();
  }

  void Predict(const Dataset& data, View<float> out, Output output) const {
    CheckOutput(out, data.Info().rows, Width(output));
    ForEachPageOf(data, output, [&](const Page& page, const Beside& beside) {
      Fill(page, beside, output, out.Rows(page.first_row, page.rows));
    });
  }

  void Predict(Page page, View<float> out, Output output) const {
    const int64_t columns = std::ssize(model_.columns);
    const bool dense = page.layout == GRAFT_DENSE;
    if (dense && page.values.shape[1] != columns) {
      Fail("the data has {} columns, but the model has {}", page.values.shape[1], columns);
    }
    if (!dense && page.values.device != GRAFT_HOST) Fail("CSR rows must be in host memory");
    if (!takes_bare_pages_ || IsExplanation(output) || page.values.device != GRAFT_HOST ||
        !(dense || CheckCsr(page, columns))) {
      return Predict(DatasetOf(page, model_.columns), out, output);
    }
    CheckOutput(out, page.rows, Width(output));
    page.absent_is_zero = options_.absent == "zero" ? 1 : 0;
    if (page.rows > 0) Fill(page, {}, output, out);
  }

  void PredictInPieces(const Dataset& data, const Receiver& receive, Output output) const {
    const int64_t width = Width(output);
    const int64_t bytes = data.paging().on() ? SliceBytes(data.paging()) : kPieceBytes;
    int64_t most_rows = CeilDiv(bytes, std::max<int64_t>(width, 1) * int64_t{sizeof(float)});
    if (context_.shares_columns()) most_rows = LeastOfAll(context_, most_rows);
    std::vector<float> values;
    ForEachPageOf(data, output, [&](const Page& page, const Beside& beside) {
      for (int64_t first = 0; first < page.rows; first += most_rows) {
        const int64_t rows = std::min(most_rows, page.rows - first);
        values.resize(rows * width);
        const View<float> piece(values.data(), rows, width);
        Fill(RowsOf(page, first, rows), beside, output, piece);
        receive(page.first_row + first, piece);
      }
    });
  }

  std::vector<Score> Evaluate(const Dataset& data) const {
    Metrics metrics = MakeMetrics();
    const auto predictor = runtime_.MakePredictor(options_.predictor, given_);
    const auto set = ValidationSet::Make(data, model_, options_, *predictor, context_);
    std::vector<Score> scores;
    metrics.Evaluate(data.name(), set.rows, scores);
    return scores;
  }

  std::vector<std::vector<Score>> EvaluateEachRound(const Dataset& data) const {
    const std::vector<int64_t>& offsets = model_.round_offsets;
    if (offsets.empty() || offsets.front() != 0 || !std::ranges::is_sorted(offsets) ||
        offsets.back() != std::ssize(model_.trees)) {
      Fail("the model's round offsets do not rise from 0 to its {} trees", model_.trees.size());
    }
    Metrics metrics = MakeMetrics();
    const auto predictor = runtime_.MakePredictor(options_.predictor, given_);
    Model start = model_;
    start.trees.clear();
    auto set = ValidationSet::Make(data, start, options_, *predictor, context_);

    const std::vector<Tree> trees = WeightedTrees(model_);
    std::vector<std::vector<Score>> scores(model_.rounds());
    for (int64_t round = 0; round < model_.rounds(); ++round) {
      const std::span own(trees.begin() + offsets[round], trees.begin() + offsets[round + 1]);
      predictor->Load({own, model_.base_scores, model_.link});
      set.rows.Advance(set.features, *predictor);
      metrics.Evaluate(data.name(), set.rows, scores[round]);
    }
    return scores;
  }

  const Team& team() const { return runtime_.team(); }

 private:
  // What goes with each page of some data.
  struct Beside {
    View<const float> base_margins;  // of all its rows, or none
    View<const int32_t> places;
  };

  // Calls visit(page, beside), with the page on the device.
  template <class Visit>
  void ForEachPageOf(const Dataset& data, Output output, const Visit& visit) const {
    std::shared_ptr<DMatrix> matrix = MatrixOf(data, context_);
    if (context_.shares_columns()) {
      if (IsExplanation(output)) {
        Fail("leaves and contributions need all of a row's columns: split the data by rows");
      }
      matrix = WithCommonFields(matrix, context_);
    }
    const Features features = FeaturesFor(model_, matrix, data.paging(), options_, context_);
    const BaseMargins start =
        output == Output::kLeaves ? BaseMargins() : BaseMargins(matrix->Info(), model_);
    ForEachPageInStep(*features.matrix, context_, [&](const Page& page) {
      visit(page, Beside{start.view(), features.places()});
    });
  }

  // Gives a page its results, and waits for them.
  void Fill(const Page& page, const Beside& beside, Output output, View<float> out) const {
    View<const float> base_margins = beside.base_margins;
    if (!base_margins.empty()) base_margins = base_margins.Rows(page.first_row, page.rows);
    if (IsExplanation(output)) {
      Explain(context_, *predictor_, model_, page, base_margins, output, out);
    } else {
      AddTrees(page, base_margins, beside.places, /*apply_link=*/output == Output::kPrediction,
               out);
    }
  }

  void AddTrees(const Page& page, View<const float> base_margins, View<const int32_t> places,
                bool apply_link, View<float> out) const {
    // Work in place if possible. Argmax needs room for all the margins, with its result first.
    const bool narrower = out.columns() < model_.outputs();
    const bool in_place = out.device() == context_.device() && !narrower;
    const Buffer<float> scratch(context_, in_place ? 0 : page.rows * model_.outputs());
    const View<float> margins = narrower
                                    ? View<float>::ColumnMajor(scratch.data(), page.rows,
                                                               model_.outputs(), context_.device())
                                    : View<float>(in_place ? out.data() : scratch.data(), page.rows,
                                                  model_.outputs(), context_.device());
    if (!base_margins.empty()) {
      const std::vector<float> start =
          ToColumnMajor(narrower ? base_margins : base_margins.Transposed());
      context_.Copy(margins.data(), start.data(), std::ssize(start));
    }
    predictor_->Predict({page, margins, !base_margins.empty(), apply_link, places});
    if (!in_place) context_.Copy(out.data(), margins.data(), page.rows * out.columns());
    context_.Wait();
  }

  Metrics MakeMetrics() const {
    RequireSameModel(team(), model_);
    RequireSameParameters(team(), given_, *registry_);
    const std::string names = options_.eval_metric.empty() ? DefaultMetric() : options_.eval_metric;
    std::vector<Declared> lists;
    for (const std::string& name : SplitList(names)) {
      lists.push_back(DeclaredBy(runtime_.Find(GRAFT_METRIC, name)));
    }
    return {runtime_, names, WithRecorded(given_, model_, lists)};
  }

  std::string DefaultMetric() const {
    return runtime_.MakeObjective(model_.objective, model_.parameters)->Describe().default_metric;
  }

  // Any metric may turn out to be used: serving must not need the objective that would say which.
  void CheckParameters(std::span<const Component* const> known) const {
    std::vector used{PredictionParameters(),
                     DeclaredBy(runtime_.Find(GRAFT_PREDICTOR, options_.predictor))};
    for (const Component* component : known) {
      if (component->interface_id == GRAFT_METRIC) used.push_back(DeclaredBy(*component));
    }
    CheckAllTaken(given_, used, known, context_);
  }

  void CheckOutput(View<float> out, int64_t rows, int64_t width) const {
    if (out.rows() != rows || out.columns() != width) {
      Fail("the output is {} x {}, but must be {} x {}", out.rows(), out.columns(), rows, width);
    }
    if (out.row_stride() != width || (width > 1 && out.column_stride() != 1)) {
      Fail("the output must be contiguous, row by row");
    }
    if (out.device() != GRAFT_HOST && out.device() != context_.device()) {
      Fail("the output is on GPU {}, which is not the device in use", out.device());
    }
  }

  Model model_;
  Parameters given_;
  std::shared_ptr<Registry> registry_;
  PredictionOptions options_;
  Runtime runtime_;
  Context context_;
  std::unique_ptr<Predictor> predictor_;
  const bool takes_bare_pages_ =
      context_.device() == GRAFT_HOST && !context_.shares_columns() && !TakesOffset(model_);
};

Scorer::Scorer(const Model& model, const Parameters& parameters, const Host& host)
    : state_(Jointly(Predicting(host.team), [&] {
        RequireSameModel(Predicting(host.team), model);
        return std::make_unique<State>(model, parameters, host);
      })) {}

Scorer::Scorer(Scorer&&) noexcept = default;
Scorer& Scorer::operator=(Scorer&&) noexcept = default;
Scorer::~Scorer() = default;

int64_t Scorer::Width(Output output) const { return state_->Width(output); }

std::vector<float> Scorer::Predict(const Dataset& data, Output output) const {
  std::vector<float> values(data.Info().rows * Width(output));
  Predict(data, {values.data(), data.Info().rows, Width(output)}, output);
  return values;
}

void Scorer::Predict(const Dataset& data, View<float> out, Output output) const {
  Jointly(Predicting(state_->team()),
          [&] { About(data.name(), [&] { state_->Predict(data, out, output); }); });
}

void Scorer::Predict(const Page& rows, View<float> out, Output output) const {
  Jointly(Predicting(state_->team()), [&] { state_->Predict(rows, out, output); });
}

void Scorer::PredictInPieces(const Dataset& data, const Receiver& receive, Output output) const {
  Jointly(Predicting(state_->team()),
          [&] { About(data.name(), [&] { state_->PredictInPieces(data, receive, output); }); });
}

std::vector<Score> Scorer::Evaluate(const Dataset& data) const {
  return Jointly(state_->team(), [&] { return state_->Evaluate(data); });
}

std::vector<std::vector<Score>> Scorer::EvaluateEachRound(const Dataset& data) const {
  return Jointly(state_->team(), [&] { return state_->EvaluateEachRound(data); });
}

}  // namespace graft
