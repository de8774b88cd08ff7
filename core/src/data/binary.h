#pragma once

#include "graft/dataset.h"

namespace graft {

// With its features' types spelled as they were when it was saved, if it is from a binary file.
Dataset WithSavedTypes(const Dataset& data, const Host& host);

}  // namespace graft
