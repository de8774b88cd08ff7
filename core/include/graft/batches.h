// One Dataset from many: the batches of a caller's iterator, or a list.
//
// The batches must agree in their columns, and in which row information they have; those with no
// rows need not. Where their categories or classes differ, the names are merged, in byte order.
// Features in a GPU's memory cannot be renumbered, so there the categories must agree too.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "graft/dataset.h"
#include "graft/host.h"

namespace graft {

// 1. FromBatches makes one pass, and keeps the row information.
// 2. Binning makes a few more, and prediction one.
//
// Each pass begins with Reset, and may be left unfinished. All must give the same batches, and are
// held to that by checksums. Of features in a GPU's memory, a sample is compared.
class Batches {
 public:
  virtual ~Batches() = default;

  virtual void Reset() = 0;
  // Nothing at the end. What a batch borrows must last until the next call of either method.
  virtual std::optional<Dataset> Next() = 0;
  // Whether each batch numbers its queries anew. If not, a query may have rows in several.
  virtual bool SeparatesQueries() const { return false; }
};

// A streamed Dataset, which neither copies nor keeps the batches' features.
GRAFT_API Dataset FromBatches(std::shared_ptr<Batches> batches, Paging paging = {},
                              const Host& host = {});

// These two read their source just once, and keep its raw features in the paging's cache: for one
// that is costly or impossible to read again. Features in a GPU's memory need its `device`.
GRAFT_API Dataset Spill(Batches& batches, Paging paging, std::string_view device = {},
                        const Host& host = {});
GRAFT_API Dataset Spill(const Dataset& data, std::string_view device = {}, const Host& host = {});

// The rows of each in turn, with their features left where they are. No query of one is a query of
// another. It takes the first paging that is on. While it is being read, no other thread may read a
// part that has many pages.
GRAFT_API Dataset Append(std::vector<Dataset> parts, const Host& host = {});

}  // namespace graft
