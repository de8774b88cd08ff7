/* What a C program does with XGBoost: it trains, scores, predicts, saves and loads. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xgboost/c_api.h>

enum { kRows = 200, kColumns = 3, kRounds = 20 };

static void Check(int holds, const char* text, int line) {
  if (holds) return;
  fprintf(stderr, "basics.c:%d: %s is false; the last error: %s\n", line, text, XGBGetLastError());
  exit(EXIT_FAILURE);
}
#define CHECK(condition) Check((condition), #condition, __LINE__)
#define CALL(call) CHECK((call) == 0)

static float features[kRows][kColumns];
static float labels[kRows];

/* The label follows the first two columns. The third is always missing. */
static DMatrixHandle MakeMatrix(void) {
  for (int row = 0; row < kRows; ++row) {
    features[row][0] = (float)(row % 10);
    features[row][1] = (float)(row % 7);
    features[row][2] = -1;
    labels[row] = features[row][0] + features[row][1] > 7 ? 1 : 0;
  }
  DMatrixHandle matrix = NULL;
  CALL(XGDMatrixCreateFromMat(features[0], kRows, kColumns, -1, &matrix));
  CALL(XGDMatrixSetFloatInfo(matrix, "label", labels, kRows));
  bst_ulong present = 0;
  CALL(XGDMatrixNumNonMissing(matrix, &present));
  CHECK(present == 2 * kRows);
  return matrix;
}

static BoosterHandle Train(DMatrixHandle matrix) {
  BoosterHandle booster = NULL;
  CALL(XGBoosterCreate(&matrix, 1, &booster));
  CALL(XGBoosterSetParam(booster, "objective", "binary:logistic"));
  CALL(XGBoosterSetParam(booster, "min_child_weight", "0"));
  const char* name = "train";
  double last = INFINITY;
  for (int round = 0; round < kRounds; ++round) {
    const char* line = NULL;
    CALL(XGBoosterUpdateOneIter(booster, round, matrix));
    CALL(XGBoosterEvalOneIter(booster, round, &matrix, &name, 1, &line));
    CHECK(strstr(line, "]\ttrain-logloss:") != NULL);
    const double loss = strtod(strchr(line, ':') + 1, NULL);
    CHECK(loss < last);
    last = loss;
  }
  return booster;
}

static const float* Predict(BoosterHandle booster, DMatrixHandle matrix) {
  const bst_ulong* shape = NULL;
  bst_ulong dimensions = 0;
  const float* values = NULL;
  CALL(XGBoosterPredictFromDMatrix(booster, matrix, "{\"type\": 0}", &shape, &dimensions, &values));
  CHECK(dimensions == 1 && shape[0] == kRows);
  return values;
}

static BoosterHandle Reload(BoosterHandle booster) {
  const char* bytes = NULL;
  bst_ulong size = 0;
  BoosterHandle loaded = NULL;
  CALL(XGBoosterSaveModelToBuffer(booster, "{\"format\": \"ubj\"}", &size, &bytes));
  CALL(XGBoosterCreate(NULL, 0, &loaded));
  CALL(XGBoosterLoadModelFromBuffer(loaded, bytes, size));
  return loaded;
}

int main(void) {
  int version[3] = {0};
  XGBoostVersion(&version[0], &version[1], &version[2]);
  CHECK(version[0] == 3 && version[1] == 4 && version[2] == 2);
  const char* build = NULL;
  CALL(XGBuildInfo(&build));
  CHECK(strstr(build, "GRAFT_VERSION") != NULL);

  DMatrixHandle matrix = MakeMatrix();
  BoosterHandle booster = Train(matrix);
  BoosterHandle loaded = Reload(booster);
  const float* predictions = Predict(booster, matrix);
  const float* again = Predict(loaded, matrix);
  for (int row = 0; row < kRows; ++row) {
    CHECK(roundf(predictions[row]) == labels[row]);
    CHECK(again[row] == predictions[row]);
  }

  bst_ulong trees = 0;
  const char** dumps = NULL;
  CALL(XGBoosterDumpModel(loaded, "", 0, &trees, &dumps));
  CHECK(trees == kRounds && strncmp(dumps[0], "0:[f", 4) == 0);

  CHECK(XGDMatrixSetFloatInfo(matrix, "label", labels, kRows - 1) == -1);
  CHECK(strstr(XGBGetLastError(), "199 labels for 200 rows") != NULL);

  CALL(XGBoosterFree(loaded));
  CALL(XGBoosterFree(booster));
  CALL(XGDMatrixFree(matrix));
  return EXIT_SUCCESS;
}
