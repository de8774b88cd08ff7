// Objective: the loss that training lowers.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "graft/abi/loss.h"
#include "graft/view.h"

namespace graft {

enum class Link : int32_t {
  kIdentity = GRAFT_LINK_IDENTITY,
  kLogistic = GRAFT_LINK_LOGISTIC,
  kSoftmax = GRAFT_LINK_SOFTMAX,
  kArgmax = GRAFT_LINK_ARGMAX,
  kExp = GRAFT_LINK_EXP,
  kStep = GRAFT_LINK_STEP,
  kSorted = GRAFT_LINK_SORTED,
  kGaps = GRAFT_LINK_GAPS,
};

enum class Labels : int32_t {
  kReal = GRAFT_LABELS_REAL,
  kBinary = GRAFT_LABELS_BINARY,
  kClasses = GRAFT_LABELS_CLASSES,
};

struct ObjectiveTraits {
  Link link = Link::kIdentity;
  Labels labels = Labels::kReal;
  const char* default_metric = "rmse";
  bool surrogate_hessian = false;  // it is on purpose not the second derivative
  bool has_loss = false;           // Loss is overridden
};

// What an objective's parameters decide.
struct ObjectiveShape {
  int32_t outputs = 0;              // for one target; or 0, as the traits' `labels` say
  std::string default_metric = {};  // or empty, for the traits'
};

using Rows = GraftRows;
using Gradients = GraftGradients;

// 1. Start checks the labels, and gives each output's starting score.
// 2. Each round, Differentiate gives the loss's first two derivatives at the margins.
//
// A subclass states `static constexpr ObjectiveTraits kTraits`. abi/loss.h describes the arrays.
// For a loss that takes one row at a time, <graft/sdk/row_objective.h> writes the subclass.
class Objective {
 public:
  virtual ~Objective() = default;

  virtual ObjectiveShape Describe() { return {}; }
  virtual void Start(const Rows& rows, std::span<float> scores) = 0;
  virtual void Differentiate(const Rows& rows, int64_t round, const Gradients& out) = 0;

  // What it carries from round to round, so that training can go on from a model. abi/loss.h has
  // the rules.
  virtual std::vector<double> Save() { return {}; }
  virtual void Restore(std::span<const double> /*state*/) {}

  // Each row's weighted loss, against which `graft check-plugin` holds the derivatives.
  virtual void Loss(const Rows& /*rows*/, View<float> /*out*/) {
    throw Error("this objective gives no loss");
  }
};

}  // namespace graft
