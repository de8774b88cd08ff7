/* Objective and Metric. Their arrays are float32 and on the context's device, and each column is
 * contiguous. The core has checked that labels and weights are finite, and weights not negative. */
#pragma once

#include "graft/abi/base.h"

/* How a row's margins become its prediction. A model names its link, and so serves without its
 * objective. */
enum {
  GRAFT_LINK_IDENTITY = 0,
  GRAFT_LINK_LOGISTIC = 1,
  GRAFT_LINK_SOFTMAX = 2,
  GRAFT_LINK_ARGMAX = 3 /* as softmax, but the prediction is the number of the likeliest class */
};

/* The labels that an objective takes. The core maps other class labels onto them. */
enum {
  GRAFT_LABELS_REAL = 0,   /* an output a target */
  GRAFT_LABELS_BINARY = 1, /* from 0 to 1; an output a target */
  GRAFT_LABELS_CLASSES = 2 /* one target of 0 .. outputs - 1 */
};

/* Rows, and how the model stands on them. */
typedef struct GraftRows {
  size_t size;
  GraftArray labels;  /* rows x targets */
  GraftArray weights; /* rows x 1, or none if all are 1 */
  GraftArray margins; /* rows x outputs */
  int32_t link;
} GraftRows;

typedef struct GraftGradients {
  GraftArray gradients; /* rows x outputs, weights applied */
  GraftArray hessians;
} GraftGradients;

typedef struct GraftObjectiveTable {
  size_t size;
  int32_t link;
  int32_t labels;
  const char* default_metric;

  /* Called once, before the margins have values. Checks the labels, and writes each output's
   * starting score to host memory: a probability under the logistic link, else a margin. */
  GraftStatus (*start)(void* self, const GraftRows* rows, float* scores);
  GraftStatus (*differentiate)(void* self, const GraftRows* rows, int64_t round,
                               const GraftGradients* out);

  /* The rest is for `graft check-plugin`, and training does not use it. */

  /* Null, or writes each row's weighted loss to `out`, which is rows x 1. */
  GraftStatus (*loss)(void* self, const GraftRows* rows, const GraftArray* out);
  /* Nonzero if the Hessian is on purpose a bound or a constant, and not the second derivative. */
  int32_t surrogate_hessian;
} GraftObjectiveTable;

typedef struct GraftMetricTable {
  size_t size;
  int32_t higher_is_better;

  /* Gives NaN where the rows leave the metric undefined. */
  GraftStatus (*evaluate)(void* self, const GraftRows* rows, double* score);
} GraftMetricTable;
