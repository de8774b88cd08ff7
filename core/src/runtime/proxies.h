// Each abstract class, implemented by calls through a plugin's table.
#pragma once

#include <memory>

#include "graft/abi.h"
#include "graft/collective.h"
#include "graft/device.h"
#include "graft/dmatrix.h"
#include "graft/metric.h"
#include "graft/objective.h"
#include "graft/predictor.h"
#include "graft/tree_updater.h"
#include "runtime/instance.h"

namespace graft {

std::unique_ptr<Collective> Proxy(Instance<GraftCollectiveTable> instance);
std::unique_ptr<Device> Proxy(Instance<GraftDeviceTable> instance);
std::unique_ptr<DMatrix> Proxy(Instance<GraftMatrixTable> instance);
std::unique_ptr<Objective> Proxy(Instance<GraftObjectiveTable> instance);
std::unique_ptr<Metric> Proxy(Instance<GraftMetricTable> instance);
std::unique_ptr<TreeUpdater> Proxy(Instance<GraftUpdaterTable> instance);
std::unique_ptr<Predictor> Proxy(Instance<GraftPredictorTable> instance);

}  // namespace graft
