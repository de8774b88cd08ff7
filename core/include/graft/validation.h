// Seeded folds of a Dataset, and cross-validation over them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graft/booster.h"

namespace graft {

// How rows are dealt into folds.
struct Dealing {
  enum By : int32_t {
    kRows,
    kClasses,  // each class is spread evenly
    kGroups,   // a query's rows stay together
  };
  By by = kRows;
  int64_t seed = 0;
};

// By groups if there are queries, by class if these parameters train a classifier of one target,
// and else by rows. The seed is the parameter's.
GRAFT_API Dealing DealingFor(const Dataset& data, const Parameters& parameters,
                             const Host& host = {});

// Rising rows, as Dataset::Part takes them. Rows of weight zero are in neither, and move no other.
struct Fold {
  std::vector<int64_t> training;
  std::vector<int64_t> held_out;
};

// Each row is held out of one fold. These two throw if there are too few rows or groups.
// The ranks of a team deal as one process would, and each gets its own rows.
GRAFT_API std::vector<Fold> MakeFolds(const Dataset& data, int64_t count, Dealing dealing,
                                      const Host& host = {});
// Holds out about this share, but never the whole of a class.
GRAFT_API Fold HoldOut(const Dataset& data, double share, Dealing dealing, const Host& host = {});

// Trains on every fold in step, from one binning, and returns each round's scores. Each is the mean
// over the folds on which it is defined, and the held-out rows are called "valid". The schedule
// sees those means, and early stopping ends the result at the best round. Each fold has an equal
// share of the data's memory limit.
GRAFT_API std::vector<std::vector<Score>> CrossValidate(const Dataset& data,
                                                        std::span<const Fold> folds,
                                                        const Parameters& parameters,
                                                        const Schedule& schedule,
                                                        const Host& host = {});

}  // namespace graft
