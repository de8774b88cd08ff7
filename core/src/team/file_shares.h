// What each rank makes of a file.
#pragma once

#include <memory>

#include "graft/dmatrix.h"
#include "graft/runtime.h"

namespace graft {

// These two keep the runtime alive, and the notes of a binary file.

// This rank's block of the rows or columns, of a file that each rank has read whole.
std::shared_ptr<DMatrix> OwnBlock(const std::shared_ptr<DMatrix>& whole, const Runtime& runtime);
// A rank's own file, with the columns and classes that the other ranks' have.
std::shared_ptr<DMatrix> LikeOtherFiles(const std::shared_ptr<DMatrix>& own,
                                        const Runtime& runtime);

}  // namespace graft
