/* A plugin as its author built it against version 1 of the ABI: never edit this. It has one
 * component of each interface, so that training touches every struct. */
#include <stdlib.h>
#include <string.h>

#include "abi.h"

static const GraftStatus kOk = {GRAFT_OK, NULL};

static float* Cell(const GraftArray* array, int64_t row) {
  return (float*)array->data + row * array->strides[0];
}

typedef struct Instance {
  const GraftContext* context;
  float shift;
  float sum; /* of the loaded forest */
} Instance;

static GraftStatus Create(const GraftCreation* creation, void** self) {
  Instance* instance = calloc(1, sizeof *instance);
  if (instance == NULL) return (GraftStatus){GRAFT_FAILED, "out of memory"};
  instance->context = creation->context;
  *self = instance;
  return kOk;
}

/* A device that is the host under another name. */

static GraftStatus List(void* self, GraftStrings* names) {
  static const char* const kNames[] = {"an old card"};
  *names = (GraftStrings){kNames, 1};
  return kOk;
}
static GraftStatus Open(void* self, int32_t ordinal, void** stream) { return kOk; }
static GraftStatus Allocate(void* self, int64_t bytes, int32_t memory, void** pointer) {
  *pointer = aligned_alloc(64, (bytes + 63) / 64 * 64);
  return kOk;
}
static void Release(void* self, void* pointer, int32_t memory) { free(pointer); }
static GraftStatus Copy(void* self, void* to, const void* from, int64_t bytes) {
  memcpy(to, from, bytes);
  return kOk;
}
static GraftStatus Wait(void* self) { return kOk; }

/* A reader, whose every file has x = 1, 2 and the labels 10, 30. */

static GraftStatus Describe(void* self, GraftMatrixInfo* info) {
  static const GraftColumn kColumn = {"x", 0, {NULL, 0}};
  static float labels[] = {10, 30};
  info->rows = info->entries = 2;
  info->pages = info->column_count = 1;
  info->columns = &kColumn;
  info->labels = (GraftArray){labels, {2, 1}, {1, 1}, GRAFT_FLOAT32, GRAFT_HOST};
  return kOk;
}
static GraftStatus ReadPage(void* self, int64_t index, GraftPage* page) {
  static float values[] = {1, 2};
  page->rows = 2;
  page->layout = GRAFT_DENSE;
  page->values = (GraftArray){values, {2, 1}, {1, 1}, GRAFT_FLOAT32, GRAFT_HOST};
  return kOk;
}
static const void* Native(void* self, const char* layout) { return NULL; }

/* Squared error from the label plus `shift`, which starts at 1. */

static GraftStatus CreateObjective(const GraftCreation* creation, void** self) {
  const GraftStatus status = Create(creation, self);
  if (status.code == GRAFT_OK) ((Instance*)*self)->shift = (float)creation->values[0].real;
  return status;
}
static GraftStatus Start(void* self, const GraftRows* rows, float* scores) {
  const GraftContext* context = ((Instance*)self)->context;
  context->log(context->core, GRAFT_LOG_INFO, "hello from version 1");
  scores[0] = 1;
  return context->wait(context->core);
}
static GraftStatus Differentiate(void* self, const GraftRows* rows, int64_t round,
                                 const GraftGradients* out) {
  for (int64_t row = 0; row < rows->labels.shape[0]; ++row) {
    const float target = *Cell(&rows->labels, row) + ((Instance*)self)->shift;
    *Cell(&out->gradients, row) = *Cell(&rows->margins, row) - target;
    *Cell(&out->hessians, row) = 1;
  }
  return kOk;
}

/* The first row's margin. */
static GraftStatus Evaluate(void* self, const GraftRows* rows, double* score) {
  *score = *Cell(&rows->margins, 0);
  return kOk;
}

/* A tree of one leaf, which takes half of the mean gradient away. */
static GraftStatus Update(void* self, const GraftUpdate* update) {
  const int64_t rows = update->margins.shape[0];
  float leaf = 0;
  for (int64_t row = 0; row < rows; ++row)
    leaf -= *Cell(&update->gradients.gradients, row) / (float)(2 * rows);
  for (int64_t row = 0; row < rows; ++row) *Cell(&update->margins, row) += leaf;
  const int32_t none = -1;
  const int32_t feature = 0;
  const uint8_t missing_left = 0;
  const int64_t offsets[] = {0, 0};
  const float zero = 0;
  const GraftTree tree = {sizeof tree,   1,       0,    1,     &none, &none, &feature, &zero,
                          &missing_left, offsets, NULL, &leaf, &zero, &zero};
  return update->add_tree(update->sink, &tree);
}

/* For such trees. */
static GraftStatus Load(void* self, const GraftForest* forest) {
  Instance* instance = self;
  instance->shift = forest->base_scores[0];
  instance->sum = 0;
  for (int64_t i = 0; i < forest->tree_count; ++i) instance->sum += forest->trees[i]->values[0];
  return kOk;
}
static GraftStatus Predict(void* self, const GraftPrediction* task) {
  const Instance* instance = self;
  for (int64_t row = 0; row < task->page->rows; ++row) {
    float* margin = Cell(&task->margins, row);
    *margin = (task->accumulate ? *margin : instance->shift) + instance->sum;
  }
  return kOk;
}

static const GraftDeviceTable kDevice = {sizeof kDevice, 1,       List, Open,
                                         Allocate,       Release, Copy, Wait};
static const GraftMatrixTable kMatrix = {sizeof kMatrix, Describe, ReadPage, Native};
static const GraftObjectiveTable kObjective = {
    sizeof kObjective, GRAFT_LINK_IDENTITY, GRAFT_LABELS_REAL, "v1", Start, Differentiate, NULL, 0};
static const GraftMetricTable kMetric = {sizeof kMetric, 0, Evaluate};
static const GraftUpdaterTable kUpdater = {sizeof kUpdater, "", Update, 0};
static const GraftPredictorTable kPredictor = {sizeof kPredictor, Load, Predict};
static const GraftParameter kShift = {"shift", "", "", GRAFT_REAL, 0, -100, 100, "", {0, 0, ""}};

#define COMPONENT(interface, parameters, count, table, create)                                     \
  &(const GraftComponent) {                                                                        \
    sizeof(GraftComponent), interface, "v1", "", "", "", parameters, count, &(table), create, free \
  }

static const GraftComponent* const kComponents[] = {
    COMPONENT(GRAFT_DEVICE, NULL, 0, kDevice, Create),
    COMPONENT(GRAFT_MATRIX, NULL, 0, kMatrix, Create),
    COMPONENT(GRAFT_OBJECTIVE, &kShift, 1, kObjective, CreateObjective),
    COMPONENT(GRAFT_METRIC, NULL, 0, kMetric, Create),
    COMPONENT(GRAFT_UPDATER, NULL, 0, kUpdater, Create),
    COMPONENT(GRAFT_PREDICTOR, NULL, 0, kPredictor, Create),
};

const GraftPlugin* graft_plugin(void) {
  static const GraftPlugin kPlugin = {sizeof kPlugin, GRAFT_ABI_VERSION, kComponents, 6};
  return &kPlugin;
}
