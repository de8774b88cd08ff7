// Cuts a large matrix in host memory into pages, so that a GPU need not hold it all at once. The
// price is a copy to the device for each pass.
#pragma once

#include <cstdint>
#include <memory>

#include "graft/dmatrix.h"

namespace graft {

// The source itself, unless it is one such page. With no `page_bytes`, only a very large sparse
// page is cut: a raw entry is twice the size of a binned one, and so would set the peak.
std::shared_ptr<DMatrix> Sliced(std::shared_ptr<DMatrix> source, int64_t page_bytes = 0);

// How much of the features, or of a result, to handle at once; or 0 if the paging is off.
int64_t SliceBytes(const Paging& paging);

}  // namespace graft
