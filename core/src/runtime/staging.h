// Lets an objective or a metric that runs only on the host serve a device. Each call copies the
// rows to the host, and any results back.
#pragma once

#include <memory>

#include "graft/metric.h"
#include "graft/objective.h"
#include "graft/runtime.h"

namespace graft {

std::unique_ptr<Objective> Staged(std::unique_ptr<Objective> on_host, const Runtime& device);
std::unique_ptr<Metric> Staged(std::unique_ptr<Metric> on_host, const Runtime& device);

}  // namespace graft
