#pragma once

#include <array>

namespace graft {

// As XGBoost spells them, in the order of ImportanceType.
inline constexpr std::array kImportanceNames = {"weight", "gain", "cover", "total_gain",
                                                "total_cover"};

}  // namespace graft
