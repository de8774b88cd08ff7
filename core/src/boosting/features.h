#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "graft/dmatrix.h"
#include "graft/model.h"
#include "parameters/options.h"
#include "team/column_shares.h"

namespace graft {

// Raw values as a predictor takes them: in a model's columns, and on the device.
struct Features {
  std::unique_ptr<DMatrix> matrix;
  std::vector<int32_t> held;  // if ranks hold different columns: ColumnShare::places

  View<const int32_t> places() const { return {held.data(), std::ssize(held)}; }
};

// The data in a model's columns.
std::shared_ptr<DMatrix> AlignedTo(const std::vector<Column>& columns,
                                   std::shared_ptr<DMatrix> data, const PredictionOptions& options,
                                   Context context);
// The same, on the device. Under paging, it goes there a slice at a time.
Features FeaturesFor(const Model& model, std::shared_ptr<DMatrix> data, const Paging& paging,
                     const PredictionOptions& options, Context context);

}  // namespace graft
