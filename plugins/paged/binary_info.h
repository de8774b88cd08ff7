// What a .graft file says of its rows and columns, in memory of its own.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "graft/dmatrix.h"
#include "paged/binary_file.h"

namespace graft::paged {

class BinaryInfo {
 public:
  // The views last as long as this does. `rows` is the features' count.
  MatrixInfo Read(const BinaryFile& file, int64_t rows);

  // As GRAFT_NOTES_LAYOUT has them.
  const char* const* notes() const { return note_list_.data(); }

 private:
  std::deque<BinaryFile::Window> windows_;
  std::vector<std::string> notes_;
  std::vector<const char*> note_list_;
};

// The columns' roles were settled when the file was written. Throws if the request asks for others.
void CheckUses(const MatrixRequest& request, const MatrixInfo& info);

}  // namespace graft::paged
