#include "data/binner.h"

#include <fmt/format.h>

#include <utility>

#include "data/pass.h"
#include "data/sliced_matrix.h"
#include "data/staged_matrix.h"
#include "runtime/instance.h"

namespace graft {

Binner::Binner(Runtime runtime, const Component& input, Parameters parameters, bool absent_is_zero)
    : runtime_(std::move(runtime)),
      input_(&input),
      parameters_(std::move(parameters)),
      absent_is_zero_(absent_is_zero) {}

std::string Binner::Settings() const {
  std::string settings = fmt::format("{} with ", input_->name);
  for (const auto& [name, value] : Configure(*input_, parameters_).parameters) {
    settings += fmt::format("{}={} ", name, value);
  }
  return settings + (absent_is_zero_ ? "absent=zero" : "absent=missing");
}

std::string Binner::Key() const {
  return fmt::format("{}\n{}:{}\n{}", input_->file.string(), runtime_.kind(), context().device(),
                     Settings());
}

std::shared_ptr<DMatrix> Binner::Bin(std::shared_ptr<DMatrix> source, const Paging& paging,
                                     DMatrix* cuts) const {
  if (context().device() != GRAFT_HOST) source = Sliced(std::move(source), SliceBytes(paging));
  StagedMatrix staged(std::move(source), context(), absent_is_zero_);
  const Pass pass(staged);
  if (staged.Info().pages == 1) context().Timed("copy", [&] { staged.ReadPage(0); });
  return runtime_.MakeMatrix(input_->name, {.source = &staged, .cuts = cuts, .paging = paging},
                             parameters_);
}

bool Binner::TakesRows() const { return TableOf<GraftMatrixTable>(*input_).selects_rows != 0; }

std::shared_ptr<DMatrix> Binner::TakeRows(DMatrix& bins, std::span<const int64_t> rows,
                                          const Paging& paging) const {
  return runtime_.MakeMatrix(input_->name, {.source = &bins, .rows = rows, .paging = paging},
                             parameters_);
}

}  // namespace graft
