// A booster's parameters, in the layout of XGBoost's JSON configuration.
#pragma once

#include <string>

#include "api_booster.h"

namespace graft::xgboost {

std::string SaveConfiguration(ApiBooster& booster);
// Sets only what would change, so that a default does not become a parameter that was given.
void LoadConfiguration(ApiBooster& booster, const json::Node& configuration);

}  // namespace graft::xgboost
