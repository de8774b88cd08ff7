// One open device with the core's threads: the place where components are made and run.
// Booster and Scorer make their own. Use one directly to drive a component by hand.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "graft/context.h"
#include "graft/dmatrix.h"
#include "graft/host.h"
#include "graft/metric.h"
#include "graft/objective.h"
#include "graft/parameters.h"
#include "graft/predictor.h"
#include "graft/tree_updater.h"

namespace graft {

// A shared handle. What it makes keeps it alive; a Buffer on its context does not.
class GRAFT_API Runtime {
 public:
  // `device` is as the parameter: "cpu", "hip:1", "gpu", "auto". Empty is no device, for readers.
  explicit Runtime(std::string_view device, const Host& host = {});

  Context context() const;
  const Team& team() const;
  const std::string& kind() const;
  // Which device was opened, as in "cuda:0 (NVIDIA H100, 81079 MiB)".
  const std::string& description() const;

  // The component of this name that runs here. A metric's name may have suffixes, as in "map@5-".
  const Component& Find(int32_t interface_id, std::string_view name) const;

  // Each takes from `parameters` those that it declares.
  std::unique_ptr<DMatrix> MakeMatrix(std::string_view name, const MatrixRequest& request,
                                      const Parameters& parameters = {}) const;
  std::unique_ptr<Objective> MakeObjective(std::string_view name,
                                           const Parameters& parameters = {}) const;
  std::unique_ptr<Metric> MakeMetric(std::string_view name,
                                     const Parameters& parameters = {}) const;
  std::unique_ptr<TreeUpdater> MakeUpdater(std::string_view name,
                                           const Parameters& parameters = {}) const;
  std::unique_ptr<Predictor> MakePredictor(std::string_view name,
                                           const Parameters& parameters = {}) const;
  std::unique_ptr<Collective> MakeCollective(std::string_view name,
                                             const Parameters& parameters = {}) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace graft
