// The help on parameters, made from their declarations.
#pragma once

#include <string>

#include "graft/registry.h"

namespace graft::command {

std::string DescribeTrainingParameters(Registry& registry);
std::string DescribePredictionParameters(Registry& registry);

}  // namespace graft::command
