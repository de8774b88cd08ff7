#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "graft/context.h"
#include "graft/dmatrix.h"

namespace graft {

// The data, in host memory, with these columns of numbers as categories that the numbers name.
std::shared_ptr<DMatrix> NumbersAsNames(std::shared_ptr<DMatrix> data,
                                        std::span<const int32_t> columns, Context context);

}  // namespace graft
