/* An Objective in plain C, written straight onto the ABI: the pseudo-Huber loss, which is squared
 * error near the label and absolute error far from it. */
#include <graft/abi.h>
#include <math.h>
#include <stdlib.h>

typedef struct Huber {
  float delta;
} Huber;

static const GraftStatus kOk = {GRAFT_OK, NULL};

static float* Cell(const GraftArray* array, int64_t row, int64_t column) {
  return (float*)array->data + row * array->strides[0] + column * array->strides[1];
}

static float Weight(const GraftRows* rows, int64_t row) {
  return rows->weights.data == NULL ? 1 : *Cell(&rows->weights, row, 0);
}

static float Residual(const GraftRows* rows, int64_t row) {
  return *Cell(&rows->margins, row, 0) - *Cell(&rows->labels, row, 0);
}

static float Stretch(const Huber* huber, float residual) {
  return sqrtf(1 + (residual / huber->delta) * (residual / huber->delta));
}

static GraftStatus Create(const GraftCreation* creation, void** self) {
  Huber* huber = malloc(sizeof *huber);
  if (huber == NULL) return (GraftStatus){GRAFT_FAILED, "out of memory"};
  huber->delta = (float)creation->values[0].real;
  *self = huber;
  return kOk;
}

static GraftStatus Start(void* self, const GraftRows* rows, float* scores) {
  (void)self;
  if (rows->labels.shape[1] != 1) return (GraftStatus){GRAFT_FAILED, "give one label a row"};
  double sum = 0;
  double total = 0;
  for (int64_t row = 0; row < rows->labels.shape[0]; ++row) {
    sum += (double)Weight(rows, row) * *Cell(&rows->labels, row, 0);
    total += Weight(rows, row);
  }
  scores[0] = (float)(sum / total);
  return kOk;
}

static GraftStatus Differentiate(void* self, const GraftRows* rows, int64_t round,
                                 const GraftGradients* out) {
  (void)round;
  for (int64_t row = 0; row < rows->labels.shape[0]; ++row) {
    const float residual = Residual(rows, row);
    const float stretch = Stretch(self, residual);
    *Cell(&out->gradients, row, 0) = Weight(rows, row) * residual / stretch;
    *Cell(&out->hessians, row, 0) = Weight(rows, row) / (stretch * stretch * stretch);
  }
  return kOk;
}

static GraftStatus Loss(void* self, const GraftRows* rows, const GraftArray* out) {
  for (int64_t row = 0; row < rows->labels.shape[0]; ++row) {
    const float residual = Residual(rows, row);
    *Cell(out, row, 0) = Weight(rows, row) * residual * residual / (1 + Stretch(self, residual));
  }
  return kOk;
}

static const GraftParameter kParameters[] = {{
    .name = "huber_delta",
    .aliases = "",
    .help = "The error at which the loss turns from squared to absolute.",
    .type = GRAFT_REAL,
    .above_minimum = 1,
    .minimum = 0,
    .maximum = INFINITY,
    .choices = "",
    .initial = {.real = 1},
}};

static const GraftObjectiveTable kTable = {
    .size = sizeof kTable,
    .link = GRAFT_LINK_IDENTITY,
    .labels = GRAFT_LABELS_REAL,
    .default_metric = "mae",
    .start = Start,
    .differentiate = Differentiate,
    .loss = Loss,
};

static const GraftComponent kComponent = {
    .size = sizeof kComponent,
    .interface_id = GRAFT_OBJECTIVE,
    .name = "pseudo_huber",
    .aliases = "",
    .device = "cpu",
    .help = "The pseudo-Huber loss.",
    .parameters = kParameters,
    .parameter_count = 1,
    .table = &kTable,
    .create = Create,
    .destroy = free,
};

const GraftPlugin* graft_plugin(void) {
  static const GraftComponent* const kComponents[] = {&kComponent};
  static const GraftPlugin kPlugin = {sizeof kPlugin, GRAFT_ABI_VERSION, kComponents, 1};
  return &kPlugin;
}
