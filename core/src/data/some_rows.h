#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "graft/context.h"
#include "graft/dmatrix.h"

namespace graft {

// These rows of the source, which must rise. Their features are copied only if they are read, and
// that takes a context if they are on a device.
std::shared_ptr<DMatrix> SomeRows(std::shared_ptr<DMatrix> source, std::vector<int64_t> rows,
                                  std::optional<Context> context);

// Throws if these rising rows have only some of a query's. Those of weight zero may be left behind.
void CheckWholeGroups(const RowInfo& info, std::span<const int64_t> rows);

}  // namespace graft
