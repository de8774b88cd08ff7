/* The C API of XGBoost 3.4, served by Graft. docs/reference/c-api.md says where the two differ.
 *
 * A call returns 0, or else -1 and leaves a message for XGBGetLastError.
 *
 * `config` is a JSON object. An `array` is the JSON of NumPy's __array_interface__, or in the calls
 * for CUDA, of a __cuda_array_interface__. `columns` is a JSON list with an item for each: an
 * array, or for categories the pair [names, codes]. The names are an array of integers, or Arrow's
 * strings as {"offsets": array, "values": array}.
 *
 * What a call returns through a pointer belongs to the library. It lasts until the handle is freed,
 * or until the same thread asks that handle for another result of that type.
 *
 * Threads may predict on one booster at once, and read one matrix. A call that changes a matrix
 * must have it to itself.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h> /* as XGBoost's header does */

#ifdef __cplusplus
#define XGB_EXTERN_C extern "C"
#else
#define XGB_EXTERN_C
#endif
#define XGB_DLL XGB_EXTERN_C __attribute__((visibility("default")))

typedef uint64_t bst_ulong;
typedef void* DMatrixHandle;
typedef void* BoosterHandle;
typedef void* CategoriesHandle;
typedef void* DataIterHandle;
typedef void* DataHolderHandle;
typedef void* TrackerHandle;

/* ---- The library ---- */

/* Any of the three may be null. */
XGB_DLL void XGBoostVersion(int* major, int* minor, int* patch);
/* A JSON object, in which GRAFT_VERSION tells this library from XGBoost's. */
XGB_DLL int XGBuildInfo(const char** out);
/* Of this thread's last failure. */
XGB_DLL const char* XGBGetLastError(void);
XGB_DLL int XGBGetLastErrorCode(void);
/* Any thread may call it. By default, messages go to standard error. */
XGB_DLL int XGBRegisterLogCallback(void (*callback)(const char*));
/* For the process: verbosity, nthread, and to no effect use_rmm and use_cuda_async_pool. */
XGB_DLL int XGBSetGlobalConfig(const char* config);
XGB_DLL int XGBGetGlobalConfig(const char** out);

/* ---- Making a matrix. Each copies its input, and `config` may hold missing and nthread. ---- */

/* `config` holds uri, as in "train.txt?format=libsvm". */
XGB_DLL int XGDMatrixCreateFromURI(const char* config, DMatrixHandle* out);
XGB_DLL int XGDMatrixCreateFromDense(const char* array, const char* config, DMatrixHandle* out);
XGB_DLL int XGDMatrixCreateFromColumnar(const char* columns, const char* config,
                                        DMatrixHandle* out);
/* The first three are arrays. */
XGB_DLL int XGDMatrixCreateFromCSR(const char* offsets, const char* indices, const char* values,
                                   bst_ulong column_count, const char* config, DMatrixHandle* out);
XGB_DLL int XGDMatrixCreateFromCSC(const char* offsets, const char* indices, const char* values,
                                   bst_ulong row_count, const char* config, DMatrixHandle* out);
/* Row-major. */
XGB_DLL int XGDMatrixCreateFromMat(const float* values, bst_ulong row_count, bst_ulong column_count,
                                   float missing, DMatrixHandle* out);
XGB_DLL int XGDMatrixCreateFromMat_omp(const float* values, bst_ulong row_count,
                                       bst_ulong column_count, float missing, DMatrixHandle* out,
                                       int threads);
/* These two leave the copy on the GPU. */
XGB_DLL int XGDMatrixCreateFromCudaArrayInterface(const char* array, const char* config,
                                                  DMatrixHandle* out);
XGB_DLL int XGDMatrixCreateFromCudaColumnar(const char* columns, const char* config,
                                            DMatrixHandle* out);
/* The result has no groups. Without `allow_groups`, a matrix that has any is refused. */
XGB_DLL int XGDMatrixSliceDMatrixEx(DMatrixHandle matrix, const int* rows, bst_ulong count,
                                    DMatrixHandle* out, int allow_groups);
XGB_DLL int XGDMatrixSliceDMatrix(DMatrixHandle matrix, const int* rows, bst_ulong count,
                                  DMatrixHandle* out);
/* Of a proxy too. A booster keeps what it still needs. */
XGB_DLL int XGDMatrixFree(DMatrixHandle matrix);

/* ---- Making a matrix from batches ----
 *
 * 1. The caller makes a proxy.
 * 2. `next` gives it a batch's features and fields, and returns 1; or at the end it returns 0. The
 *    features are borrowed until either callback is called again.
 * 3. `reset` goes back to the first batch. Each pass must give the same batches.
 *
 * Once the constructor has returned, neither is called again. */

XGB_EXTERN_C typedef int XGDMatrixCallbackNext(DataIterHandle iterator);
XGB_EXTERN_C typedef void DataIterResetCallback(DataIterHandle iterator);

XGB_DLL int XGProxyDMatrixCreate(DMatrixHandle* out);
XGB_DLL int XGProxyDMatrixSetDataDense(DMatrixHandle proxy, const char* array);
XGB_DLL int XGProxyDMatrixSetDataColumnar(DMatrixHandle proxy, const char* columns);
XGB_DLL int XGProxyDMatrixSetDataCSR(DMatrixHandle proxy, const char* offsets, const char* indices,
                                     const char* values, bst_ulong column_count);
XGB_DLL int XGProxyDMatrixSetDataCudaArrayInterface(DMatrixHandle proxy, const char* array);
XGB_DLL int XGProxyDMatrixSetDataCudaColumnar(DMatrixHandle proxy, const char* columns);

/* Keeps the values on disk, at the config's cache_prefix. */
XGB_DLL int XGDMatrixCreateFromCallback(DataIterHandle iterator, DMatrixHandle proxy,
                                        DataIterResetCallback* reset, XGDMatrixCallbackNext* next,
                                        const char* config, DMatrixHandle* out);
/* Keeps only bins: at most the config's max_bin a column, or those of `reference` if not null. */
XGB_DLL int XGQuantileDMatrixCreateFromCallback(DataIterHandle iterator, DMatrixHandle proxy,
                                                DMatrixHandle reference,
                                                DataIterResetCallback* reset,
                                                XGDMatrixCallbackNext* next, const char* config,
                                                DMatrixHandle* out);
/* Likewise, on disk at cache_prefix. */
XGB_DLL int XGExtMemQuantileDMatrixCreateFromCallback(DataIterHandle iterator, DMatrixHandle proxy,
                                                      DMatrixHandle reference,
                                                      DataIterResetCallback* reset,
                                                      XGDMatrixCallbackNext* next,
                                                      const char* config, DMatrixHandle* out);

/* The older way, with one pass and no proxy. */
typedef struct {
  size_t size; /* the rows */
  size_t columns;
  int64_t* offset; /* one more than the rows */
  float* label;    /* may be null, like the next */
  float* weight;
  int* index;
  float* value;
} XGBoostBatchCSR;

XGB_EXTERN_C typedef int XGBCallbackSetData(DataHolderHandle holder, XGBoostBatchCSR batch);
/* Calls set(holder, batch) and returns 1, or at the end returns 0. */
XGB_EXTERN_C typedef int XGBCallbackDataIterNext(DataIterHandle iterator, XGBCallbackSetData* set,
                                                 DataHolderHandle holder);
/* `cache` is unused. */
XGB_DLL int XGDMatrixCreateFromDataIter(DataIterHandle iterator, XGBCallbackDataIterNext* next,
                                        const char* cache, float missing, DMatrixHandle* out);

/* ---- A matrix's fields ----
 *
 * Numbers: label, weight, base_margin, label_lower_bound, label_upper_bound and feature_weights.
 * Groups are set as group (their sizes) or qid, and read as group_ptr (where each starts).
 * Strings: feature_name and feature_type. An empty value clears a field. */

/* The array may be on the host or on a GPU. */
XGB_DLL int XGDMatrixSetInfoFromInterface(DMatrixHandle matrix, const char* field,
                                          const char* array);
XGB_DLL int XGDMatrixSetFloatInfo(DMatrixHandle matrix, const char* field, const float* values,
                                  bst_ulong count);
XGB_DLL int XGDMatrixSetUIntInfo(DMatrixHandle matrix, const char* field, const unsigned* values,
                                 bst_ulong count);
/* `type` is 1 for float, 2 for double, 3 for uint32_t and 4 for uint64_t. */
XGB_DLL int XGDMatrixSetDenseInfo(DMatrixHandle matrix, const char* field, const void* values,
                                  bst_ulong count, int type);
XGB_DLL int XGDMatrixSetStrFeatureInfo(DMatrixHandle matrix, const char* field,
                                       const char** strings, bst_ulong count);

/* The numbers that these three give last until that field is set again. */
XGB_DLL int XGDMatrixGetInfoRef(DMatrixHandle matrix, const char* field, const char** out_array);
XGB_DLL int XGDMatrixGetFloatInfo(DMatrixHandle matrix, const char* field, bst_ulong* out_count,
                                  const float** out);
XGB_DLL int XGDMatrixGetUIntInfo(DMatrixHandle matrix, const char* field, bst_ulong* out_count,
                                 const unsigned** out);
XGB_DLL int XGDMatrixGetStrFeatureInfo(DMatrixHandle matrix, const char* field,
                                       bst_ulong* out_count, const char*** out);

/* ---- Reading a matrix ---- */

XGB_DLL int XGDMatrixNumRow(DMatrixHandle matrix, bst_ulong* out);
XGB_DLL int XGDMatrixNumCol(DMatrixHandle matrix, bst_ulong* out);
XGB_DLL int XGDMatrixNumNonMissing(DMatrixHandle matrix, bst_ulong* out);
/* Always 0, for by rows. */
XGB_DLL int XGDMatrixDataSplitMode(DMatrixHandle matrix, bst_ulong* out);
/* Into the caller's arrays: an offset more than the rows, and the others for each present cell. */
XGB_DLL int XGDMatrixGetDataAsCSR(DMatrixHandle matrix, const char* config, bst_ulong* out_offsets,
                                  unsigned* out_indices, float* out_values);
/* In Graft's format, which XGDMatrixCreateFromURI knows under any name. */
XGB_DLL int XGDMatrixSaveBinary(DMatrixHandle matrix, const char* path, int silent);

/* ---- The names of categories ----
 *
 * Where there are none, the results are null. `out_names` is a JSON list with each column's names,
 * or null, and lasts as long as `out`. `config` is unused. */

XGB_DLL int XGDMatrixGetCategories(DMatrixHandle matrix, const char* config, CategoriesHandle* out);
XGB_DLL int XGDMatrixGetCategoriesExportToArrow(DMatrixHandle matrix, const char* config,
                                                CategoriesHandle* out, const char** out_names);
XGB_DLL int XGBoosterGetCategories(BoosterHandle booster, const char* config,
                                   CategoriesHandle* out);
XGB_DLL int XGBoosterGetCategoriesExportToArrow(BoosterHandle booster, const char* config,
                                                CategoriesHandle* out, const char** out_names);
XGB_DLL int XGBCategoriesFree(CategoriesHandle categories);

/* ---- Training ---- */

/* The first of the matrices, if there is one, gives the booster its columns. */
XGB_DLL int XGBoosterCreate(const DMatrixHandle matrices[], bst_ulong count, BoosterHandle* out);
XGB_DLL int XGBoosterFree(BoosterHandle booster);
/* Lets go of the data, and keeps the model. */
XGB_DLL int XGBoosterReset(BoosterHandle booster);
/* Each eval_metric adds to the others. An unknown name is a warning, when the booster is used. */
XGB_DLL int XGBoosterSetParam(BoosterHandle booster, const char* name, const char* value);

/* These three add a round. `round` is unused, since the booster counts its own. */
XGB_DLL int XGBoosterUpdateOneIter(BoosterHandle booster, int round, DMatrixHandle training);
/* From arrays of rows x outputs, on the host or on a GPU. */
XGB_DLL int XGBoosterTrainOneIter(BoosterHandle booster, DMatrixHandle training, int round,
                                  const char* gradients, const char* hessians);
/* From `count` of each, row by row. */
XGB_DLL int XGBoosterBoostOneIter(BoosterHandle booster, DMatrixHandle training, float* gradients,
                                  float* hessians, bst_ulong count);

/* Gives "[round]", and then for each set and metric a tab and "name-metric:value". */
XGB_DLL int XGBoosterEvalOneIter(BoosterHandle booster, int round, DMatrixHandle matrices[],
                                 const char* names[], bst_ulong count, const char** out);

/* ---- Prediction ----
 *
 * `config` may hold:
 *   type             0 predictions, 1 margins, 2 SHAP values, 3 approximate ones, 4 interactions,
 *                    5 approximate ones, 6 leaves
 *   iteration_begin  with iteration_end, a range of rounds; an end of 0 is the model's
 *   strict_shape     keep the dimensions of size 1
 *   training         give the margins at which the next round's gradients are to be taken
 *   missing          in the calls that take arrays */

XGB_DLL int XGBoosterPredictFromDMatrix(BoosterHandle booster, DMatrixHandle matrix,
                                        const char* config, const bst_ulong** out_shape,
                                        bst_ulong* out_dimensions, const float** out);
/* `options` adds up 1 for margins, 2 leaves, 4 SHAP values, 8 approximate and 16 interactions.
 * `tree_limit` counts the trees of one output, and 0 is all. */
XGB_DLL int XGBoosterPredict(BoosterHandle booster, DMatrixHandle matrix, int options,
                             unsigned tree_limit, int training, bst_ulong* out_count,
                             const float** out);

/* These read the arrays where they lie. `proxy` is null, or holds a base_margin. */
XGB_DLL int XGBoosterPredictFromDense(BoosterHandle booster, const char* array, const char* config,
                                      DMatrixHandle proxy, const bst_ulong** out_shape,
                                      bst_ulong* out_dimensions, const float** out);
XGB_DLL int XGBoosterPredictFromColumnar(BoosterHandle booster, const char* columns,
                                         const char* config, DMatrixHandle proxy,
                                         const bst_ulong** out_shape, bst_ulong* out_dimensions,
                                         const float** out);
XGB_DLL int XGBoosterPredictFromCSR(BoosterHandle booster, const char* offsets, const char* indices,
                                    const char* values, bst_ulong column_count, const char* config,
                                    DMatrixHandle proxy, const bst_ulong** out_shape,
                                    bst_ulong* out_dimensions, const float** out);
/* These two run on the GPU that holds the arrays, and `out` is in its memory. */
XGB_DLL int XGBoosterPredictFromCudaArray(BoosterHandle booster, const char* array,
                                          const char* config, DMatrixHandle proxy,
                                          const bst_ulong** out_shape, bst_ulong* out_dimensions,
                                          const float** out);
XGB_DLL int XGBoosterPredictFromCudaColumnar(BoosterHandle booster, const char* columns,
                                             const char* config, DMatrixHandle proxy,
                                             const bst_ulong** out_shape, bst_ulong* out_dimensions,
                                             const float** out);

/* ---- Saving and loading ---- */

/* The model alone: as UBJSON if the name ends in .ubj, and else as JSON. */
XGB_DLL int XGBoosterSaveModel(BoosterHandle booster, const char* path);
XGB_DLL int XGBoosterLoadModel(BoosterHandle booster, const char* path);
/* `config` holds format, "json" or "ubj". */
XGB_DLL int XGBoosterSaveModelToBuffer(BoosterHandle booster, const char* config,
                                       bst_ulong* out_size, const char** out);
XGB_DLL int XGBoosterLoadModelFromBuffer(BoosterHandle booster, const void* bytes, bst_ulong size);
/* The parameters alone. */
XGB_DLL int XGBoosterSaveJsonConfig(BoosterHandle booster, bst_ulong* out_size, const char** out);
XGB_DLL int XGBoosterLoadJsonConfig(BoosterHandle booster, const char* config);
/* Both. The second also takes what XGBoost's own library wrote. */
XGB_DLL int XGBoosterSerializeToBuffer(BoosterHandle booster, bst_ulong* out_size,
                                       const char** out);
XGB_DLL int XGBoosterUnserializeFromBuffer(BoosterHandle booster, const void* bytes,
                                           bst_ulong size);

/* ---- Looking into a booster ---- */

XGB_DLL int XGBoosterBoostedRounds(BoosterHandle booster, int* out);
XGB_DLL int XGBoosterGetNumFeature(BoosterHandle booster, bst_ulong* out);
/* A new booster. An `end` of 0 is the model's. Returns -2 for rounds that the model lacks. */
XGB_DLL int XGBoosterSlice(BoosterHandle booster, int begin, int end, int step, BoosterHandle* out);

/* Attributes are saved with the model. A null value removes one. */
XGB_DLL int XGBoosterSetAttr(BoosterHandle booster, const char* name, const char* value);
XGB_DLL int XGBoosterGetAttr(BoosterHandle booster, const char* name, const char** out,
                             int* out_found);
XGB_DLL int XGBoosterGetAttrNames(BoosterHandle booster, bst_ulong* out_count, const char*** out);
/* feature_name or feature_type. */
XGB_DLL int XGBoosterSetStrFeatureInfo(BoosterHandle booster, const char* field,
                                       const char** strings, bst_ulong count);
XGB_DLL int XGBoosterGetStrFeatureInfo(BoosterHandle booster, const char* field,
                                       bst_ulong* out_count, const char*** out);

/* A string a tree. `format` is "text", "json", "dot", or "dot:" and a JSON object of styles.
 * `feature_map` is empty, or a file whose lines hold a column's number, name and type. */
XGB_DLL int XGBoosterDumpModelEx(BoosterHandle booster, const char* feature_map, int statistics,
                                 const char* format, bst_ulong* out_count, const char*** out);
XGB_DLL int XGBoosterDumpModel(BoosterHandle booster, const char* feature_map, int statistics,
                               bst_ulong* out_count, const char*** out);
/* `types` is unused. */
XGB_DLL int XGBoosterDumpModelExWithFeatures(BoosterHandle booster, int count, const char** names,
                                             const char** types, int statistics, const char* format,
                                             bst_ulong* out_count, const char*** out);
XGB_DLL int XGBoosterDumpModelWithFeatures(BoosterHandle booster, int count, const char** names,
                                           const char** types, int statistics, bst_ulong* out_count,
                                           const char*** out);
/* Of the columns that some tree splits on. `config` holds importance_type (weight, gain, cover,
 * total_gain or total_cover), and may hold feature_map, feature_names and tree_idx. */
XGB_DLL int XGBoosterFeatureScore(BoosterHandle booster, const char* config, bst_ulong* out_count,
                                  const char*** out_names, bst_ulong* out_dimensions,
                                  const bst_ulong** out_shape, const float** out);

/* ---- The communicator, of a group with one worker ---- */

/* These three return their answers. */
XGB_DLL int XGCommunicatorGetRank(void);
XGB_DLL int XGCommunicatorGetWorldSize(void);
XGB_DLL int XGCommunicatorIsDistributed(void);

XGB_DLL int XGCommunicatorPrint(const char* message);
XGB_DLL int XGCommunicatorGetProcessorName(const char** out);
XGB_DLL int XGCommunicatorBroadcast(void* bytes, size_t size, int root);
XGB_DLL int XGCommunicatorAllreduce(void* values, size_t count, int type, int operation);
XGB_DLL int XGCommunicatorAllgather(void* bytes, size_t size);
XGB_DLL int XGCommunicatorFinalize(void);

/* ---- Not served: each fails, and says why ---- */

XGB_DLL int XGCommunicatorInit(const char* config);
XGB_DLL int XGCommunicatorSignalError(void);
XGB_DLL int XGTrackerCreate(const char* config, TrackerHandle* out);
XGB_DLL int XGTrackerWorkerArgs(TrackerHandle tracker, const char** out);
XGB_DLL int XGTrackerRun(TrackerHandle tracker, const char* config);
XGB_DLL int XGTrackerWaitFor(TrackerHandle tracker, const char* config);
XGB_DLL int XGTrackerFree(TrackerHandle tracker);
XGB_DLL int XGDMatrixGetQuantileCut(DMatrixHandle matrix, const char* config,
                                    const char** out_offsets, const char** out_cuts);
XGB_DLL int XGBoosterTrainOneIterWithSplitGrad(BoosterHandle booster, DMatrixHandle training,
                                               int round, const char* split_gradients,
                                               const char* split_hessians,
                                               const char* leaf_gradients,
                                               const char* leaf_hessians);
