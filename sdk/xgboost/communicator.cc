// Clients ask these even when they train alone. With one worker, an exchange changes nothing.
#include <unistd.h>

#include <array>
#include <climits>

#include "boundary.h"

using namespace graft;
using namespace graft::xgboost;

namespace {

int Exchange(void* bytes, size_t count) {
  return Call([&] { ListAt(static_cast<char*>(bytes), count, "values"); });
}

}  // namespace

int XGCommunicatorGetRank() { return 0; }

int XGCommunicatorGetWorldSize() { return 1; }

int XGCommunicatorIsDistributed() { return 0; }

int XGCommunicatorFinalize() { return 0; }

int XGCommunicatorGetProcessorName(const char** out) {
  return Call([&] {
    std::array<char, HOST_NAME_MAX + 1> name{};
    if (gethostname(name.data(), name.size() - 1) != 0) Fail("the host's name cannot be read");
    GlobalResults().Give(name.data(), out);
  });
}

int XGCommunicatorBroadcast(void* bytes, size_t size, int root) {
  return root == 0 ? Exchange(bytes, size) : NoteFailure("the only worker has the rank 0");
}

int XGCommunicatorAllreduce(void* values, size_t count, int /*type*/, int /*operation*/) {
  return Exchange(values, count);
}

int XGCommunicatorAllgather(void* bytes, size_t size) { return Exchange(bytes, size); }
