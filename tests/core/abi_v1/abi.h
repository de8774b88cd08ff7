/* Version 1 of the plugin ABI, frozen: never edit this. core/include/graft/abi explains it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { GRAFT_OK = 0, GRAFT_FAILED = 1 };
typedef struct GraftStatus {
  int32_t code;
  const char* message;
} GraftStatus;
enum { GRAFT_FLOAT32 = 1, GRAFT_INT32 = 2, GRAFT_INT64 = 3 };
enum { GRAFT_HOST = -1 };
typedef struct GraftArray {
  void* data;
  int64_t shape[2];
  int64_t strides[2];
  int32_t type;
  int32_t device;
} GraftArray;
typedef struct GraftStrings {
  const char* const* items;
  int64_t count;
} GraftStrings;

enum { GRAFT_LOG_INFO = 0, GRAFT_LOG_WARNING = 1 };
enum { GRAFT_DEVICE_MEMORY = 0, GRAFT_PINNED_MEMORY = 1 };
enum { GRAFT_BY_ROWS = 1, GRAFT_BY_COLUMNS = 2, GRAFT_BY_QUERIES = 4 };
typedef void (*GraftTask)(void* closure, int64_t index, int32_t worker);
typedef struct GraftContext {
  size_t size;
  void* core;
  int32_t threads;
  int32_t device;
  void* stream;
  void (*parallel_for)(void* core, int64_t count, GraftTask task, void* closure);
  void (*log)(void* core, int32_t level, const char* message);
  void (*add_time)(void* core, const char* phase, double seconds);
  GraftStatus (*allocate)(void* core, int64_t bytes, int32_t memory, void** pointer);
  void (*release)(void* core, void* pointer, int32_t memory);
  GraftStatus (*copy)(void* core, void* to, const void* from, int64_t bytes);
  GraftStatus (*wait)(void* core);
  int32_t rank;
  int32_t ranks;
  int32_t split;
  GraftStatus (*sum)(void* core, uint64_t* words, int64_t count, int32_t device);
  GraftStatus (*gather)(void* core, const char* own, int64_t bytes, const char** all,
                        const int64_t** starts);
} GraftContext;
typedef struct GraftDeviceTable {
  size_t size;
  int32_t host_memory;
  GraftStatus (*list)(void* self, GraftStrings* names);
  GraftStatus (*open)(void* self, int32_t ordinal, void** stream);
  GraftStatus (*allocate)(void* self, int64_t bytes, int32_t memory, void** pointer);
  void (*release)(void* self, void* pointer, int32_t memory);
  GraftStatus (*copy)(void* self, void* to, const void* from, int64_t bytes);
  GraftStatus (*wait)(void* self);
} GraftDeviceTable;

typedef struct GraftPlace {
  size_t size;
  int32_t rank;
  int32_t ranks;
  const char* devices;
} GraftPlace;
typedef struct GraftCollectiveTable {
  size_t size;
  GraftStatus (*describe)(void* self, GraftPlace* place);
  GraftStatus (*sum)(void* self, uint64_t* words, int64_t count);
  GraftStatus (*gather)(void* self, char* all, const int64_t* starts);
} GraftCollectiveTable;

enum {
  GRAFT_LINK_IDENTITY = 0,
  GRAFT_LINK_LOGISTIC = 1,
  GRAFT_LINK_SOFTMAX = 2,
  GRAFT_LINK_ARGMAX = 3,
  GRAFT_LINK_EXP = 4,
  GRAFT_LINK_STEP = 5,
  GRAFT_LINK_SORTED = 6,
  GRAFT_LINK_GAPS = 7
};
enum { GRAFT_LABELS_REAL = 0, GRAFT_LABELS_BINARY = 1, GRAFT_LABELS_CLASSES = 2 };
typedef struct GraftRows {
  size_t size;
  GraftArray labels;
  GraftArray weights;
  GraftArray margins;
  int32_t link;
  GraftArray bounds;
  GraftArray groups;
  GraftArray origins;
} GraftRows;
typedef struct GraftGradients {
  GraftArray gradients;
  GraftArray hessians;
} GraftGradients;
typedef struct GraftObjectiveShape {
  size_t size;
  int32_t outputs;
  const char* default_metric;
} GraftObjectiveShape;
typedef struct GraftObjectiveTable {
  size_t size;
  int32_t link;
  int32_t labels;
  const char* default_metric;
  GraftStatus (*start)(void* self, const GraftRows* rows, float* scores);
  GraftStatus (*differentiate)(void* self, const GraftRows* rows, int64_t round,
                               const GraftGradients* out);
  GraftStatus (*loss)(void* self, const GraftRows* rows, const GraftArray* out);
  int32_t surrogate_hessian;
  GraftStatus (*describe)(void* self, GraftObjectiveShape* shape);
  GraftStatus (*save)(void* self, const double** state, int64_t* count);
  GraftStatus (*restore)(void* self, const double* state, int64_t count);
} GraftObjectiveTable;
enum { GRAFT_SUFFIX_NUMBER = 1, GRAFT_SUFFIX_MINUS = 2 };
typedef struct GraftMetricTable {
  size_t size;
  int32_t higher_is_better;
  GraftStatus (*evaluate)(void* self, const GraftRows* rows, double* score);
  int32_t suffixes;
} GraftMetricTable;

typedef struct GraftColumn {
  const char* name;
  int32_t categorical;
  GraftStrings categories;
} GraftColumn;
typedef struct GraftMatrixInfo {
  size_t size;
  int64_t rows;
  int64_t entries;
  int64_t pages;
  int64_t column_count;
  const GraftColumn* columns;
  GraftArray labels;
  GraftStrings classes;
  GraftArray weights;
  GraftArray base_margins;
  GraftArray label_bounds;
  GraftArray queries;
  GraftArray feature_weights;
  int32_t streamed;
} GraftMatrixInfo;
enum { GRAFT_DENSE = 0, GRAFT_CSR = 1 };
typedef struct GraftPage {
  size_t size;
  int64_t first_row;
  int64_t rows;
  int32_t layout;
  int32_t absent_is_zero;
  GraftArray values;
  GraftArray offsets;
  GraftArray indices;
} GraftPage;
#define GRAFT_BLOCK_LAYOUT "graft.block.1"
typedef struct GraftMatrixTable {
  size_t size;
  GraftStatus (*describe)(void* self, GraftMatrixInfo* info);
  GraftStatus (*read_page)(void* self, int64_t index, GraftPage* page);
  const void* (*native)(void* self, const char* layout);
  int32_t selects_rows;
  int32_t shares_cuts;
} GraftMatrixTable;
typedef struct GraftMatrix {
  void* self;
  const GraftMatrixTable* table;
} GraftMatrix;
enum {
  GRAFT_ROLE_FEATURE = 0,
  GRAFT_ROLE_NUMBER = 1,
  GRAFT_ROLE_CATEGORY = 2,
  GRAFT_ROLE_LABEL = 3,
  GRAFT_ROLE_WEIGHT = 4,
  GRAFT_ROLE_IGNORED = 5,
  GRAFT_ROLE_CLASS = 6,
  GRAFT_ROLE_QUERY = 7,
  GRAFT_ROLE_BASE_MARGIN = 8,
  GRAFT_ROLE_LOWER_BOUND = 9,
  GRAFT_ROLE_UPPER_BOUND = 10
};
typedef struct GraftColumnUse {
  const char* name;
  int32_t role;
  int32_t optional;
} GraftColumnUse;
typedef struct GraftMatrixRequest {
  size_t size;
  GraftMatrix source;
  const char* path;
  const GraftColumnUse* uses;
  int64_t use_count;
  int32_t other_role;
  GraftArray rows;
  GraftMatrix cuts;
  const void* input;
  const char* cache;
  int64_t memory_limit;
  int64_t page_bytes;
  int64_t sharers;
} GraftMatrixRequest;

enum { GRAFT_ABI_VERSION = 1 };
enum {
  GRAFT_DEVICE = 0,
  GRAFT_MATRIX = 1,
  GRAFT_OBJECTIVE = 2,
  GRAFT_METRIC = 3,
  GRAFT_UPDATER = 4,
  GRAFT_PREDICTOR = 5,
  GRAFT_COLLECTIVE = 6
};
enum {
  GRAFT_REAL = 0,
  GRAFT_INTEGER = 1,
  GRAFT_TEXT = 2,
  GRAFT_LIST = 3,
  GRAFT_REALS = 4,
  GRAFT_BOOLEAN = 5
};
typedef struct GraftValue {
  double real;
  int64_t integer;
  const char* text;
} GraftValue;
typedef struct GraftParameter {
  const char* name;
  const char* aliases;
  const char* help;
  int32_t type;
  int32_t above_minimum;
  double minimum;
  double maximum;
  const char* choices;
  GraftValue initial;
} GraftParameter;
typedef struct GraftCreation {
  size_t size;
  const GraftContext* context;
  const GraftValue* values;
  const GraftMatrixRequest* request;
  int32_t suffixes;
  double suffix_number;
} GraftCreation;
typedef struct GraftComponent {
  size_t size;
  int32_t interface_id;
  const char* name;
  const char* aliases;
  const char* device;
  const char* help;
  const GraftParameter* parameters;
  int64_t parameter_count;
  const void* table;
  GraftStatus (*create)(const GraftCreation* creation, void** self);
  void (*destroy)(void* self);
  int32_t splits;
} GraftComponent;
typedef struct GraftPlugin {
  size_t size;
  int32_t abi_version;
  const GraftComponent* const* components;
  int64_t component_count;
} GraftPlugin;
typedef const GraftPlugin* GraftEntry(void);

typedef struct GraftTree {
  size_t size;
  int32_t nodes;
  int32_t output;
  int32_t leaf_size;
  const int32_t* left;
  const int32_t* right;
  const int32_t* feature;
  const float* threshold;
  const uint8_t* missing_left;
  const int64_t* category_offsets;
  const int32_t* categories;
  const float* values;
  const float* gain;
  const float* cover;
} GraftTree;
typedef struct GraftUpdate {
  size_t size;
  int64_t round;
  GraftMatrix data;
  GraftGradients gradients;
  GraftArray margins;
  void* sink;
  GraftStatus (*add_tree)(void* sink, const GraftTree* tree);
  const GraftTree* const* old_trees;
  int64_t old_tree_count;
} GraftUpdate;
typedef struct GraftUpdaterTable {
  size_t size;
  const char* input;
  GraftStatus (*update)(void* self, const GraftUpdate* update);
  int32_t checks_gradients;
  int32_t revises;
} GraftUpdaterTable;
typedef struct GraftForest {
  size_t size;
  const GraftTree* const* trees;
  int64_t tree_count;
  int32_t outputs;
  int32_t link;
  const float* base_scores;
} GraftForest;
typedef struct GraftPrediction {
  size_t size;
  const GraftPage* page;
  GraftArray margins;
  int32_t accumulate;
  int32_t apply_link;
  GraftArray places;
} GraftPrediction;
enum { GRAFT_LEAVES = 0, GRAFT_CONTRIBUTIONS = 1, GRAFT_INTERACTIONS = 2 };
typedef struct GraftExplanation {
  size_t size;
  const GraftPage* page;
  GraftArray out;
  int64_t columns;
  int32_t kind;
  int32_t approximate;
  int32_t from_zero;
} GraftExplanation;
typedef struct GraftPredictorTable {
  size_t size;
  GraftStatus (*load)(void* self, const GraftForest* forest);
  GraftStatus (*predict)(void* self, const GraftPrediction* prediction);
  GraftStatus (*explain)(void* self, const GraftExplanation* explanation);
} GraftPredictorTable;
