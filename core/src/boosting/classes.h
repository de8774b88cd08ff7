// Class labels. Those that XGBoost accepts are used as they are. Any others are sorted, numbered
// and remembered in the model.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "data/usable_rows.h"
#include "graft/model.h"

namespace graft {

struct Outputs {
  int64_t count = 1;
  std::vector<std::string> classes = {};  // empty if the labels are used as they are

  friend auto Members(Outputs& outputs) { return std::tie(outputs.count, outputs.classes); }
};

// From the training labels of all ranks. `num_class` is 0 if not given.
Outputs ChooseOutputs(const UsableRows& training, Labels labels, int64_t num_class,
                      Context context);

// Any set's labels in the model's terms, column by column. Throws at one that the model lacks.
std::vector<float> EncodeLabels(const UsableRows& usable, const Model& model);

}  // namespace graft
