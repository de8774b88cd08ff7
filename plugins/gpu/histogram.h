// Sums the gradients of each job's built child into its spare histogram.
#pragma once

#include <cstdint>
#include <span>

#include "gpu/job.h"
#include "tree/cell_reader.h"
#include "tree/gradients.h"

namespace graft::gpu {

// As many consecutive columns of a group as one block sums.
struct Band {
  int32_t first_column;
  int32_t columns;
};

class HistogramBuilder {
 public:
  HistogramBuilder(Context context, const tree::Bins& bins);

  // Adds a page to a plane for each output, of the columns in the tree's set of `features`; the
  // others' bins are undefined. The first page of a batch replaces what was there.
  void Add(Jobs jobs, const tree::CellPage& page, bool first_page,
           std::span<const tree::Gradients> gradients, const uint32_t* features);

 private:
  template <class Width>
  void LaunchAll(Jobs jobs, tree::Cells cells, Width width, int32_t targets,
                 const uint32_t* features);

  Context context_;
  const tree::Bins& bins_;
  // By the kind of table that sums them: see histogram_tables.h.
  Buffer<Band> byte_bands_;
  Buffer<Band> short_bands_;
  Buffer<Band> cached_bands_;
  Buffer<int64_t> work_before_;  // each job, and the end
  int32_t processors_;
};

}  // namespace graft::gpu
