#include "vault/arrays.h"

#include <optional>
#include <vector>

#include "arrays/array_matrix.h"
#include "vault/inside.h"

namespace graft::vault {
namespace {

struct Memory {
  // It is asked about the pointer as the caller has it.
  static int32_t OwnerOf(const void* pointer) { return IsLocked(pointer) ? 0 : GRAFT_HOST; }

  static void Await(Context /*context*/, uintptr_t stream) {
    if (stream > GRAFT_THREAD_STREAM) ++std::bit_cast<Stream*>(stream)->awaited;
  }
};

class VaultArrays final : public DMatrix {
 public:
  VaultArrays(Context context, MatrixRequest request) : inside_(context) {
    GraftArraysInput input = arrays::InputOf(request);
    std::vector<GraftForeignArray> unlocked(input.arrays, input.arrays + input.count);
    for (GraftForeignArray& array : unlocked) {
      array.data = Turn(array.data);
      array.validity = static_cast<const uint8_t*>(Turn(array.validity));
    }
    if (input.task != GRAFT_ARRAYS_LOCATE) input.arrays = unlocked.data();
    request.input = &input;
    matrix_.emplace(inside_.context(), request);
  }

  const MatrixInfo& Info() const override { return matrix_->Info(); }

  Page ReadPage(int64_t index) override {
    Page page = matrix_->ReadPage(index);
    for (GraftArray* array : {&page.values, &page.offsets, &page.indices}) {
      *array = inside_.Lock(*array);
    }
    return page;
  }

 private:
  Inside inside_;
  std::optional<arrays::ArrayMatrix<Memory>> matrix_;
};

}  // namespace

void AddArrays(Plugin& plugin) { plugin.Add<VaultArrays>({.name = "arrays", .device = "vault"}); }

}  // namespace graft::vault
