#include "graft/binary.h"

#include "atomic_file.h"
#include "data/host_matrix.h"
#include "fail.h"
#include "graft/abi/sink.h"
#include "graft/runtime.h"

namespace graft {

void Save(const Dataset& data, const std::filesystem::path& path, std::string_view device,
          const Host& host) {
  About(path.string() + ": cannot save the matrix", [&] {
    const Runtime runtime(device, host);
    AtomicFile file(path);
    const GraftSink sink{sizeof sink, &file, [](void* self, const void* bytes, int64_t count) {
                           const std::string_view piece(static_cast<const char*>(bytes), count);
                           return Guard([&] { static_cast<AtomicFile*>(self)->Write(piece); });
                         }};
    HostMatrix source(data, runtime.context());
    runtime.MakeMatrix("graft_writer", {.source = &source, .input = &sink});
    file.Commit();
  });
}

}  // namespace graft
