// A Dataset's features, read back on the host.
#include "data/dataset_state.h"
#include "data/rewrite.h"
#include "graft/internal/array_access.h"
#include "graft/runtime.h"

namespace graft {

void VisitCells(const Dataset& data, const CellVisitor& visit, std::string_view device,
                const Host& host) {
  const Runtime runtime(device, host);
  ForEachCell(*MatrixOf(data, runtime.context()), runtime.context(),
              [&](int64_t row, int32_t column, float value) {
                if (!IsMissing(value)) visit(row, column, value);
              });
}

}  // namespace graft
