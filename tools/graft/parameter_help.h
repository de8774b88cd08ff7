// The help on parameters, made from their declarations.
#pragma once

#include <string>

#include "graft/registry.h"

namespace graft::command {

std::string DescribeTrainingParameters(Registry& registry);
std::string DescribePredictionParameters(Registry& registry);
// Under a heading for each reader that has any.
std::string DescribeReaderParameters(Registry& registry);

}  // namespace graft::command
