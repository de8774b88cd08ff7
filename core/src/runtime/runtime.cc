#include "graft/runtime.h"

#include <charconv>
#include <optional>

#include "graft/matrix_bridge.h"
#include "runtime/proxies.h"
#include "runtime/services.h"

namespace graft {
namespace {

// Of "cuda:1", 1. Of "cuda", 0.
int32_t Ordinal(std::string_view device) {
  const size_t colon = device.find(':');
  if (colon == std::string_view::npos) return 0;
  const std::string_view digits = device.substr(colon + 1);
  int32_t ordinal = -1;
  const char* end = std::from_chars(digits.begin(), digits.end(), ordinal).ptr;
  if (end != digits.end() || ordinal < 0) {
    Fail("device={}: write a kind and a number, as in cuda:0", device);
  }
  return ordinal;
}

}  // namespace

struct Runtime::State : Services, std::enable_shared_from_this<State> {
  State(std::string_view device, const Host& host)
      : Services(host), kind(device.substr(0, device.find(':'))) {
    if (!device.empty()) OpenDevice(registry().Find(GRAFT_DEVICE, kind, kind), Ordinal(device));
  }

  template <class Table>
  auto Make(int32_t interface_id, std::string_view name, const Parameters& parameters,
            const GraftMatrixRequest* request = nullptr) {
    return Proxy(Instance<Table>(registry().Find(interface_id, name, kind),
                                 {shared_from_this(), context()}, parameters, request));
  }

  std::string kind;
};

Runtime::Runtime(std::string_view device, const Host& host)
    : state_(std::make_shared<State>(device, host)) {}

Context Runtime::context() const { return Context(state_->context()); }

const std::string& Runtime::kind() const { return state_->kind; }

const Component& Runtime::Find(int32_t interface_id, std::string_view name) const {
  return state_->registry().Find(interface_id, name, kind());
}

std::unique_ptr<DMatrix> Runtime::MakeMatrix(std::string_view name, const MatrixRequest& request,
                                             const Parameters& parameters) const {
  std::vector<GraftColumnUse> uses;
  uses.reserve(request.uses.size());
  for (const ColumnUse& use : request.uses) {
    uses.push_back({use.name.c_str(), static_cast<int32_t>(use.role), use.optional ? 1 : 0});
  }
  std::optional<bridge::ExportedMatrix> source;
  const GraftMatrixRequest view{
      sizeof view,
      request.source != nullptr ? source.emplace(*request.source).Handle() : GraftMatrix{},
      request.path.c_str(),
      uses.data(),
      std::ssize(uses),
      static_cast<int32_t>(request.other_role)};
  return state_->Make<GraftMatrixTable>(GRAFT_MATRIX, name, parameters, &view);
}

std::unique_ptr<Objective> Runtime::MakeObjective(std::string_view name,
                                                  const Parameters& parameters) const {
  return state_->Make<GraftObjectiveTable>(GRAFT_OBJECTIVE, name, parameters);
}

std::unique_ptr<Metric> Runtime::MakeMetric(std::string_view name,
                                            const Parameters& parameters) const {
  return state_->Make<GraftMetricTable>(GRAFT_METRIC, name, parameters);
}

std::unique_ptr<TreeUpdater> Runtime::MakeUpdater(std::string_view name,
                                                  const Parameters& parameters) const {
  return state_->Make<GraftUpdaterTable>(GRAFT_UPDATER, name, parameters);
}

std::unique_ptr<Predictor> Runtime::MakePredictor(std::string_view name,
                                                  const Parameters& parameters) const {
  return state_->Make<GraftPredictorTable>(GRAFT_PREDICTOR, name, parameters);
}

}  // namespace graft
