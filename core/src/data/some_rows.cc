#include "data/some_rows.h"

#include <utility>

#include "data/rewrite.h"

namespace graft {

std::shared_ptr<DMatrix> SomeRows(std::shared_ptr<DMatrix> source, std::vector<int64_t> rows,
                                  std::optional<Context> context) {
  static constexpr GraftContext kNoDevice = [] {
    GraftContext none{};
    none.device = GRAFT_HOST;
    return none;
  }();
  Rewriting plan = Unchanged(source->Info());
  plan.rows = std::move(rows);
  return Rewrite(std::move(source), std::move(plan), context.value_or(Context(&kNoDevice)));
}

}  // namespace graft
