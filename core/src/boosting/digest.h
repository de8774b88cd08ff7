// Tells one set of data from another, however it is stored, paged or divided among ranks.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "boosting/checkpoint.h"
#include "graft/context.h"
#include "graft/dmatrix.h"

namespace graft {

// Adds the count of rows, and a digest of each field that there is. `rows` are usable ones, in the
// model's columns, and `held` is as in Features. Every rank takes part.
void Identify(std::string_view name, DMatrix& rows, std::span<const int32_t> held,
              const Model& model, Context context, Identity& identity);

}  // namespace graft
