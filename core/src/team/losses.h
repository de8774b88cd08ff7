// Objectives and metrics, where each rank holds some of the rows.
//
// One that works with its twins is given its rank's rows. Any other is given the rows of all ranks,
// which costs traffic and memory in proportion to them, but has the same result.
#pragma once

#include <memory>

#include "graft/metric.h"
#include "graft/objective.h"
#include "graft/runtime.h"

namespace graft {

// `joint` says which of the two it is.
std::unique_ptr<Objective> OverRanks(std::unique_ptr<Objective> objective, bool joint,
                                     const Runtime& runtime);
// Either may be null. If neither is, `joint` serves rows that have groups and one output.
std::unique_ptr<Metric> OverRanks(std::unique_ptr<Metric> joint, std::unique_ptr<Metric> alone,
                                  const Runtime& runtime);

}  // namespace graft
