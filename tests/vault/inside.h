// The vault's "kernels" are the CPU backend's code, which sees the memory unlocked.
#pragma once

#include <cstring>

#include "graft/context.h"
#include "graft/dmatrix.h"
#include "vault/vault.h"

namespace graft::vault {

class Inside {
 public:
  explicit Inside(Context outside) : outside_(*outside.abi()), inside_(outside_) {
    inside_.core = this;
    inside_.device = GRAFT_HOST;
    if (outside_.add_time != nullptr) {
      inside_.add_time = [](void* core, const char* phase, double seconds) {
        Out(core).add_time(Out(core).core, phase, seconds);
      };
    }
    inside_.parallel_for = [](void* core, int64_t count, GraftTask task, void* closure) {
      Out(core).parallel_for(Out(core).core, count, task, closure);
    };
    inside_.log = [](void* core, int32_t level, const char* text) {
      Out(core).log(Out(core).core, level, text);
    };
    inside_.allocate = [](void* core, int64_t bytes, int32_t, void** pointer) {
      const GraftStatus status =
          Out(core).allocate(Out(core).core, bytes, GRAFT_DEVICE_MEMORY, pointer);
      *pointer = Turn(*pointer);
      return status;
    };
    inside_.release = [](void* core, void* pointer, int32_t) {
      Out(core).release(Out(core).core, Turn(pointer), GRAFT_DEVICE_MEMORY);
    };
    inside_.copy = [](void*, void* to, const void* from, int64_t bytes) {
      std::memcpy(to, from, bytes);
      return GraftStatus{};
    };
    inside_.wait = [](void*) { return GraftStatus{}; };
    inside_.sum = [](void* core, uint64_t* words, int64_t count, int32_t) {
      return Out(core).sum(Out(core).core, words, count, GRAFT_HOST);
    };
    inside_.gather = [](void* core, const char* own, int64_t bytes, const char** all,
                        const int64_t** starts) {
      return Out(core).gather(Out(core).core, own, bytes, all, starts);
    };
  }
  Inside(const Inside&) = delete;
  Inside& operator=(const Inside&) = delete;
  ~Inside() = default;

  Context context() const { return Context(&inside_); }

  // Throws unless the array is where the ABI says that it must be.
  GraftArray Unlock(GraftArray array) const {
    if (array.shape[0] * array.shape[1] == 0) array.data = nullptr;
    if (array.data != nullptr && (!IsLocked(array.data) || array.device != outside_.device)) {
      throw Error("the vault was given an array that is not in it");
    }
    array.data = Turn(array.data);
    array.device = GRAFT_HOST;
    return array;
  }

  Page Unlock(Page page) const {
    for (GraftArray* array : {&page.values, &page.offsets, &page.indices}) *array = Unlock(*array);
    return page;
  }

  GraftArray Lock(GraftArray array) const {
    array.data = Turn(array.data);
    array.device = outside_.device;
    return array;
  }

  Page Lock(Page page) const {
    for (GraftArray* array : {&page.values, &page.offsets, &page.indices}) *array = Lock(*array);
    return page;
  }

 private:
  static const GraftContext& Out(void* core) { return static_cast<Inside*>(core)->outside_; }

  GraftContext outside_;
  GraftContext inside_;
};

}  // namespace graft::vault
