#include "api_booster.h"

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <utility>

#include "graft/detail/parse_number.h"
#include "graft/internal/components.h"
#include "graft/internal/lists.h"
#include "graft/internal/parameter_names.h"
#include "library.h"

namespace graft::xgboost {
namespace {

// Graft's own default follows the labels.
Parameters DefaultObjective(const Parameters& given) {
  if (!ValueOf(WithConventions(given, false), "objective").empty()) return {};
  return {{"objective", "reg:squarederror"}};
}

// The reason that the parameter cannot be taken, or nothing.
std::string Unknown(const std::string& name, const std::string& value, Registry& registry) {
  constexpr std::array kOldPredictors{"auto", "cpu_predictor", "gpu_predictor"};
  if (name == "predictor" && std::ranges::count(kOldPredictors, value) > 0) {
    return fmt::format("predictor={} has given way to the parameter device", value);
  }
  const GraftStatus status = Guard([&] { MainName(name, registry); });
  return status.code == GRAFT_OK ? "" : status.message;
}

// One row with no features, whose labels and group every objective accepts.
Dataset Sample(std::vector<Column> columns, int64_t targets) {
  static constexpr float kOne = 1;
  static constexpr std::array<int64_t, 2> kOffsets{};
  const auto ones = [](int64_t count) {
    return View<const float>(&kOne, 1, count, 0, 0, GRAFT_HOST);
  };
  if (columns.empty()) columns.emplace_back();
  const int64_t width = std::ssize(columns);
  return Dataset::Csr(
      kOffsets, {}, {}, width,
      {.labels = ones(targets), .label_bounds = ones(2), .queries = {kOffsets.data(), 1}},
      std::move(columns));
}

Strings NamesOf(const std::vector<Column>& columns) {
  Strings names;
  if (AreNamed(columns)) std::ranges::transform(columns, back_inserter(names), &Column::name);
  return names;
}

Strings TypesOf(const std::vector<Column>& columns) {
  if (std::ranges::none_of(columns, &Column::categorical)) return {};
  Strings types;
  for (const Column& column : columns) types.emplace_back(column.categorical ? "c" : "float");
  return types;
}

bool IsOn(const std::string& value) {
  return value == "true" || value == "True" || ParseNumber<double>(value).value_or(0) > 0;
}

bool AreNamedOtherwise(const std::vector<Column>& one, const std::vector<Column>& other) {
  return AreNamed(one) && AreNamed(other) &&
         !std::ranges::equal(one, other, {}, &Column::name, &Column::name);
}

// The two differ only in what they predict, so clients swap them on a trained booster.
void SwapSoftmax(Learner& learner, const std::string& objective) {
  const auto is_softmax = [](const std::string& name) {
    return name == "multi:softmax" || name == "multi:softprob";
  };
  if (!is_softmax(objective) || !learner.has_model()) return;
  const std::string former = learner.Read([](const Model& model) { return model.objective; });
  if (former == objective || !is_softmax(former)) return;
  learner.Edit([&](Model& model) {
    model.objective = objective;
    model.link = objective == "multi:softmax" ? Link::kArgmax : Link::kSoftmax;
  });
}

}  // namespace

ApiBooster::ApiBooster() {
  Host host = MakeHost();
  host.log = [verbosity = verbosity_](LogLevel level, std::string_view message) {
    Log(level, message, *verbosity);
  };
  learner_ = std::make_shared<Learner>(std::move(host));
}

void ApiBooster::Warn(std::string_view message) const {
  Log(LogLevel::kWarning, message, *verbosity_);
}

std::shared_ptr<Learner> ApiBooster::Serving() {
  const std::scoped_lock lock(mutex_);
  if (learner_->has_model()) return learner_;
  if (!untrained_) {
    auto untrained = std::make_shared<Learner>(learner_->host());
    untrained->Set(learner_->parameters());
    untrained->Set(DefaultObjective(learner_->parameters()));
    untrained->Set({{"verbosity", "0"}, {"process_type", "default"}});
    untrained->NextMargins(Sample(expected_columns_, expected_targets_));
    untrained->Release();
    untrained_ = std::move(untrained);
  }
  return untrained_;
}

void ApiBooster::Expect(const MatrixInfo& data) {
  const std::scoped_lock lock(mutex_);
  if (!expected_columns_.empty() || learner_->has_model()) return;
  expected_columns_ = data.columns;
  expected_targets_ = data.labels.empty() ? 1 : data.labels.columns();
  untrained_.reset();
}

// XGBoost's clients write "cuda" for any GPU, and count on the CPU where there is none.
std::string ApiBooster::Available(const std::string& device) const {
  const std::string kind = device.substr(0, device.find(':'));
  if (kind != "cuda" && kind != "gpu") return device;
  const std::vector<DeviceKind> kinds = ListDevices(learner_->host());
  const auto usable = [](const DeviceKind& one) { return one.gpu && !one.names.empty(); };
  const auto asked = std::ranges::find(kinds, kind, &DeviceKind::kind);
  if (asked != kinds.end() && usable(*asked)) return device;
  if (std::ranges::any_of(kinds, usable)) return "gpu" + device.substr(kind.size());
  Warn(fmt::format("device={}: there is no GPU, so the CPU is used{}", device,
                   asked == kinds.end() ? "" : " (" + asked->problem + ")"));
  return "cpu";
}

void ApiBooster::SetParameter(const std::string& name, const std::string& value) {
  const std::scoped_lock lock(mutex_);
  if (std::string reason = Unknown(name, value, *learner_->host().registry); !reason.empty()) {
    unknown_.push_back(std::move(reason));
    return;
  }
  std::string taken = name == "device" ? Available(value) : value;
  if (name == "eval_metric") {
    taken = ValueOf(learner_->parameters(), name);
    if (std::ranges::count(SplitList(taken), value) > 0) return;
    taken += (taken.empty() ? "" : ",") + value;
  }
  learner_->Set({{name, taken}});
  if (name == "objective") SwapSoftmax(*learner_, value);
  if (name == "verbosity") *verbosity_ = ParseNumber<int>(value).value_or(-1);
  untrained_.reset();
}

void ApiBooster::ReplaceParameters(const Parameters& parameters) {
  const std::scoped_lock lock(mutex_);
  learner_->Unset();
  untrained_.reset();
  *verbosity_ = -1;
  for (const auto& [name, value] : parameters) SetParameter(name, value);
}

void ApiBooster::WarnOfUnknown() {
  const std::scoped_lock lock(mutex_);
  for (const std::string& reason : std::exchange(unknown_, {})) Warn(reason + "; it is not used");
}

bool ApiBooster::on_cpu() const {
  const std::string device = ValueOf(learner_->parameters(), "device");
  return device.empty() || device == "cpu";
}

bool ApiBooster::drops_trees() const {
  const auto drops = [](const Parameters& all) {
    return IsOn(ValueOf(all, "rate_drop")) || IsOn(ValueOf(all, "one_drop"));
  };
  return drops(learner_->parameters()) ||
         learner_->Read([&](const Model& model) { return drops(model.parameters); });
}

bool ApiBooster::has_no_metric() const {
  const Parameters given = learner_->parameters();
  return IsOn(ValueOf(given, "disable_default_eval_metric")) &&
         ValueOf(given, "eval_metric").empty();
}

Dataset ApiBooster::ToTrainOn(Matrix& matrix) {
  const std::scoped_lock lock(mutex_);
  WarnOfUnknown();
  if (!learner_->has_model()) learner_->Set(DefaultObjective(learner_->parameters()));
  if (rounds() == 0) integer_categories_ = matrix.origin().integer_categories;
  const std::vector<Column>& given = matrix.data().Info().columns;
  const auto renamed = [&](const Model& model) {
    return given.size() == model.columns.size() && AreNamedOtherwise(given, model.columns);
  };
  if (rounds() > 0 && learner_->Read(renamed)) {
    learner_->Edit([&](Model& model) {
      for (size_t at = 0; at < given.size(); ++at) model.columns[at].name = given[at].name;
    });
  }
  return matrix.For(on_cpu());
}

Dataset ApiBooster::ToScore(Matrix& matrix) { return ToScore(matrix.For(on_cpu())); }

Dataset ApiBooster::ToScore(Dataset data) {
  WarnOfUnknown();
  Expect(data.Info());
  Fields changes;
  Serving()->Read([&, &given = data.Info().columns](const Model& model) {
    if (AreNamedOtherwise(given, model.columns)) changes["feature_name"] = Strings();
    std::vector<Column> typed;
    for (size_t at = 0; at < std::min(given.size(), model.columns.size()); ++at) {
      if (given[at].categorical || model.columns[at].categories.empty()) continue;
      if (typed.empty()) typed = given;
      typed[at].categorical = true;
    }
    if (!typed.empty()) changes["feature_type"] = TypesOf(typed);
  });
  return changes.empty() ? std::move(data) : With(data, changes);
}

bool ApiBooster::TakesPlain(int64_t width) {
  WarnOfUnknown();
  return learner_->has_model() && columns() == width;
}

void ApiBooster::Load(Model model) {
  const std::scoped_lock lock(mutex_);
  Parameters kept = learner_->parameters();
  std::erase_if(kept, [](const auto& item) {
    return item.first == "objective" || item.first == "num_class" || item.first == "base_score";
  });
  ReplaceParameters(kept);
  fields_["feature_name"] = NamesOf(model.columns);
  fields_["feature_type"] = TypesOf(model.columns);
  integer_categories_ = model.integer_categories;
  learner_->Load(std::move(model));
}

void ApiBooster::LoadFile(Model model) {
  std::set<std::string> forgotten{"eval_metric", "tree_method", "updater"};
  for (const Component* component : learner_->host().registry->Components("cpu")) {
    if (component->interface_id != GRAFT_UPDATER) continue;
    for (const GraftParameter& one : DeclaredBy(*component)) {
      forgotten.insert(one.name);
    }
  }
  std::erase_if(model.parameters, [&](const auto& item) { return forgotten.contains(item.first); });
  Load(std::move(model));
}

Model ApiBooster::Completed(Model model) const {
  const Strings& names = fields_.at("feature_name");
  if (!names.empty() && names.size() != model.columns.size()) {
    Fail("there are {} feature names for {} columns", names.size(), model.columns.size());
  }
  for (size_t at = 0; at < model.columns.size(); ++at) {
    model.columns[at].name = names.empty() ? "" : names[at];
  }
  model.integer_categories = integer_categories_;
  return model;
}

Model ApiBooster::Snapshot() {
  const std::scoped_lock lock(mutex_);
  Model model = Serving()->Snapshot();
  model.attributes.merge(learner_->attributes());  // for a model that is not the learner's
  return Completed(std::move(model));
}

Model ApiBooster::Outline() {
  const std::scoped_lock lock(mutex_);
  return Completed(Serving()->Read([](const Model& model) { return Slice(model, 0, 0); }));
}

int64_t ApiBooster::rounds() const {
  return learner_->has_model() ? learner_->Read([](const Model& model) { return model.rounds(); })
                               : 0;
}

int64_t ApiBooster::columns() const {
  const std::scoped_lock lock(mutex_);
  if (!learner_->has_model()) return std::ssize(expected_columns_);
  return learner_->Read([](const Model& model) { return std::ssize(model.columns); });
}

Strings ApiBooster::Field(const std::string& field) const {
  const std::scoped_lock lock(mutex_);
  const auto found = fields_.find(field);
  if (found == fields_.end()) {
    Fail("a booster has no field \"{}\": it has feature_name and feature_type", field);
  }
  return found->second;
}

void ApiBooster::SetField(const std::string& field, Strings strings) {
  const std::scoped_lock lock(mutex_);
  Field(field);
  if (!strings.empty() && learner_->has_model() && std::ssize(strings) != columns()) {
    Fail("{}: there are {} strings for {} columns", field, strings.size(), columns());
  }
  fields_[field] = std::move(strings);
}

}  // namespace graft::xgboost
