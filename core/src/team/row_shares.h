// Data of which each rank holds some rows.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "data/page_writer.h"
#include "graft/context.h"
#include "graft/dmatrix.h"

namespace graft {

// This rank's rows, with the columns, categories and classes that all the rows would have in one
// process. Throws if the ranks' columns or fields differ. It is the source itself where it can be.
std::shared_ptr<DMatrix> WithCommonColumns(std::shared_ptr<DMatrix> source, Context context);

// Throws unless all ranks that have rows have the same fields, of the same widths.
void RequireSameFields(const MatrixInfo& info, Context context);

// Adds a rank's names to those of earlier ranks. Lists that differ are united in sorted order.
void Unite(std::vector<std::string>& names, const std::vector<std::string>& more);
// For each of `names`, its place in `all`; or nothing, if that is its own.
CodeMap PlacesIn(const std::vector<std::string>& all, const std::vector<std::string>& names);

}  // namespace graft
