// A stranger's descriptor is checked once, so that the rest of the core can trust it.
#pragma once

#include "graft/abi/plugin.h"

namespace graft {

// The component, widened to this version. Throws, with the field, where it breaks the ABI.
GraftComponent CheckedComponent(const GraftComponent* described);

}  // namespace graft
