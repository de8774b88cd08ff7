// Divides each job's rows, in one launch. Blocks claim room as they finish, the left rows' from the
// front and the right rows' from the back. Their order varies from run to run, which integer sums
// do not see; but each block's rows stay in order, so neighbours in memory are still read together.
#pragma once

#include <cstdint>
#include <span>

#include "gpu/job.h"
#include "tree/backend.h"

namespace graft::gpu {

// Sets each job's first block, before the jobs are uploaded, and returns how many there are.
int32_t PlanPartition(std::span<Job> jobs);

// By each job's column and set of left bins.
void Divide(Context context, Jobs jobs, tree::Cells cells, const uint32_t* left_bins);
void Divide(Context context, Jobs jobs, tree::RowPaths paths, int64_t first_row);
// The sample goes left.
void Divide(Context context, Jobs jobs, tree::Subset sample, int64_t first_row);

}  // namespace graft::gpu
