// Sums the gradients of each job's built child into its spare histogram.
#pragma once

#include <cstdint>
#include <span>

#include "gpu/job.h"
#include "tree/cell_reader.h"
#include "tree/gradients.h"

namespace graft::gpu {

class HistogramBuilder {
 public:
  HistogramBuilder(Context context, const tree::Bins& bins);

  // Sets each job's blocks, before the jobs are uploaded, and returns how many there are for each
  // group.
  int32_t Plan(std::span<Job> jobs, std::span<const tree::Gradients> gradients) const;

  void Clear(Jobs jobs, int64_t targets);
  // Adds a page to a plane for each output, of the columns in the tree's set of `features`; the
  // others' bins are undefined.
  void Add(Jobs jobs, const tree::CellPage& page, std::span<const tree::Gradients> gradients,
           const uint32_t* features);

 private:
  template <class Width>
  void LaunchAll(Jobs jobs, tree::Cells cells, Width width, int32_t targets,
                 const uint32_t* features);

  Context context_;
  const tree::Bins& bins_;
  Buffer<tree::Group> groups_;
  int32_t byte_tiles_ = 0;
  int32_t short_tiles_ = 0;
  int32_t processors_;
};

}  // namespace graft::gpu
