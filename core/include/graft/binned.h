// Data that is binned at once, and keeps no raw values. Its features then read as the least value
// of each one's bin, which a tree grown from those bins sends the way of the value itself. Other
// trees may not, so give any other model the raw data.
#pragma once

#include "graft/dataset.h"
#include "graft/host.h"
#include "graft/parameters.h"

namespace graft {

// Trains to the model that `data` would give. It reads `device`, `nthread`, `tree_method`, `absent`
// and `max_bin` from the parameters, and training must have the same last three.
GRAFT_API Dataset Binned(const Dataset& data, const Parameters& parameters = {},
                         const Host& host = {});

// For validation: with the columns and cuts of `training`, which is binned, and on its device.
GRAFT_API Dataset BinnedLike(const Dataset& data, const Dataset& training);

}  // namespace graft
