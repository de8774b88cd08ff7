#pragma once

#include "graft/sdk/plugin.h"

namespace graft::vault {

// The matrix "arrays". Every locked pointer is taken to be the first vault's.
void AddArrays(Plugin& plugin);

}  // namespace graft::vault
