// Trains on a seeded table, and keeps all that two devices or two plugins must agree on.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "graft/host.h"
#include "graft/model.h"

namespace graft::command {

// Labels are drawn evenly from a range, which the features bear on.
struct LabelRange {
  float lowest = -2;
  float highest = 2;
  bool whole = false;

  // From a number in [0, 1).
  float At(float share) const;
};

inline constexpr LabelRange kTwoClasses{0, 1, true};
inline constexpr int64_t kQueryRows = 50;

struct Shape {
  int64_t rows = 20'000;
  int32_t columns = 12;
  LabelRange labels = {};
  int32_t categories = 0;  // if any, the first column has this many, and the second has three
  float missing = 0;       // the share of the cells
  bool sparse = false;     // CSR, which leaves the missing cells out
  bool weighted = false;
  bool grouped = false;  // in queries of kQueryRows, each with one weight
};

struct Trial {
  Model model;
  std::vector<double> scores;      // of each round and metric
  std::vector<float> predictions;  // for the training rows
};

// Throws if the margins that training carried are not the model's.
Trial RunTrial(const Shape& shape, const Parameters& parameters, const Host& host);

// Throws, with the first difference, unless they have the same bytes. `other` names the reference.
// Returns a few words on what was compared.
std::string RequireSame(const Trial& trial, const Trial& reference, const char* other);

}  // namespace graft::command
