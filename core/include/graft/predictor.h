// Predictor: walks trees.
#pragma once

#include <span>

#include "graft/dmatrix.h"
#include "graft/objective.h"
#include "graft/tree.h"
#include "graft/view.h"

namespace graft {

struct Forest {
  std::span<const Tree> trees;
  std::span<const float> base_scores;  // one an output, as Objective::Start gives them
  Link link = Link::kIdentity;
};

// The page and the margins are on the context's device.
struct Prediction {
  Page page = {};
  View<float> margins = {};  // page rows x outputs, with any strides
  bool accumulate = false;   // add the trees to what is there, rather than to the base scores
  bool apply_link = false;   // then turn margins into predictions; argmax writes the first column
  View<const int32_t> places = {};  // where ranks hold different columns: see abi/tree.h
};

// abi/tree.h gives each one's shape.
enum class Explained : int32_t {
  kLeaves = GRAFT_LEAVES,
  kContributions = GRAFT_CONTRIBUTIONS,
  kInteractions = GRAFT_INTERACTIONS,
};

struct Explanation {
  Page page = {};
  View<float> out = {};  // page rows x values, contiguous
  int64_t columns = 0;   // of the model
  Explained kind = Explained::kLeaves;
  bool approximate = false;  // credit each split on the row's path with the change in the mean leaf
  bool from_zero = false;    // leave the base scores out of the bias
};

// 1. Load lays out a forest: a whole model for serving, or one round's trees in training.
// 2. Predict adds those trees, in order and in float32. Several threads may call it, and
//    Explain, at once.
class Predictor {
 public:
  virtual ~Predictor() = default;

  virtual void Load(const Forest& forest) = 0;
  virtual void Predict(const Prediction& prediction) const = 0;

  virtual void Explain(const Explanation& /*explanation*/) const {
    throw Error("this predictor gives no leaves or contributions (use predictor=default)");
  }
};

}  // namespace graft
