// Gives a batch's categories the codes that they have in the whole.
#pragma once

#include <cstdint>
#include <vector>

#include "graft/context.h"
#include "graft/dmatrix.h"

namespace graft::paged {

class Recoder {
 public:
  // Where a column's categories differ, the whole's are in byte order and hold all the batch's.
  Recoder(const std::vector<Column>& batch, const std::vector<Column>& whole);

  // The page itself if no code changes. Else a copy, which is valid until the next call.
  Page Recode(Context context, const Page& page);

 private:
  struct Change {
    int32_t column;
    std::vector<float> codes;  // the new for each old
  };

  std::vector<Change> changes_;
  std::vector<float> values_;
  std::vector<int64_t> offsets_;
};

}  // namespace graft::paged
