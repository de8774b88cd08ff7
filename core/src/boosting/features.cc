#include "boosting/features.h"

#include <utility>

#include "data/align.h"
#include "data/sliced_matrix.h"
#include "data/staged_matrix.h"

namespace graft {

std::shared_ptr<DMatrix> AlignedTo(const std::vector<Column>& columns,
                                   std::shared_ptr<DMatrix> data, const PredictionOptions& options,
                                   Context context) {
  const Unseen unseen = options.unseen_category == "error" ? Unseen::kError : Unseen::kMissing;
  return Align(std::move(data), columns, unseen, context);
}

Features FeaturesFor(const Model& model, std::shared_ptr<DMatrix> data, const Paging& paging,
                     const PredictionOptions& options, Context context) {
  ColumnShare share;
  if (context.shares_columns()) share = ShareOfModel(model.columns, *data, context);
  data = AlignedTo(context.shares_columns() ? share.own : model.columns, std::move(data), options,
                   context);
  if (paging.on()) data = Sliced(std::move(data), SliceBytes(paging));
  return {std::make_unique<StagedMatrix>(std::move(data), context, options.absent == "zero"),
          std::move(share.places)};
}

}  // namespace graft
