// The bytes behind a path, to be read in any order and by several threads at once.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "graft/context.h"
#include "graft/dmatrix.h"

namespace graft::text {

class ByteSource {
 public:
  virtual ~ByteSource() = default;

  virtual int64_t size() const = 0;
  virtual void Read(int64_t offset, int64_t bytes, char* to) const = 0;
  virtual void RequireUnchanged() const {}
};

// A plain file is read where it lies. Gzip, a pipe and standard input ("-") can be read only from
// the top, so their text is first set aside: in memory, or under paging in the cache.
std::unique_ptr<ByteSource> OpenBytes(Context context, const MatrixRequest& request);

// What messages call the file.
std::string NameOf(const std::string& path);

// What they say of a line that has more bytes than this.
std::string LongerThan(int64_t most_bytes);

[[noreturn]] void FailAsChanged(const std::string& name);

}  // namespace graft::text
