/* Trees, the TreeUpdater that grows them, and the Predictor that walks them. */
#pragma once

#include "graft/abi/base.h"
#include "graft/abi/loss.h"
#include "graft/abi/matrix.h"

/* Arrays in host memory, with an item a node unless noted. Node 0 is the root.
 *
 * A missing value goes the way that `missing_left` says. A node that lists categories sends those
 * right and the rest left. Any other sends a value left if it is below the threshold, an infinity
 * counting as the largest or smallest float. */
typedef struct GraftTree {
  size_t size;
  int32_t nodes;
  int32_t output;      /* the first margin that the tree adds to */
  int32_t leaf_size;   /* how many it adds to */
  const int32_t* left; /* -1 at a leaf */
  const int32_t* right;
  const int32_t* feature;
  const float* threshold;
  const uint8_t* missing_left;
  const int64_t* category_offsets; /* nodes + 1; where each node's list starts in `categories` */
  const int32_t* categories;       /* rising within a node */
  const float* values;             /* nodes x leaf_size. What a leaf adds; else the node's weight */
  const float* gain;
  const float* cover; /* the sum of Hessians */
} GraftTree;

/* One boosting round. The arrays are as in loss.h. Every row has a positive weight. */
typedef struct GraftUpdate {
  size_t size;
  int64_t round;
  GraftMatrix data; /* the same in each call to one instance */
  GraftGradients gradients;
  GraftArray margins; /* the updater adds each new tree's leaves to these */
  void* sink;
  GraftStatus (*add_tree)(void* sink, const GraftTree* tree);
  const GraftTree* const* old_trees; /* for an updater that revises */
  int64_t old_tree_count;
} GraftUpdate;

typedef struct GraftUpdaterTable {
  size_t size;
  const char* input; /* the DMatrix through which it wants its data, or empty for the source */

  GraftStatus (*update)(void* self, const GraftUpdate* update);
  /* Nonzero if `update` fails at a gradient or Hessian that is not finite. If zero, the core looks
   * for one each round, which on a GPU means copying them all to the host. */
  int32_t checks_gradients;
  /* Nonzero if it grows nothing, but adds a tree in place of each old one, and leaves the margins.
   */
  int32_t revises;
} GraftUpdaterTable;

typedef struct GraftForest {
  size_t size;
  const GraftTree* const* trees;
  int64_t tree_count;
  int32_t outputs;
  int32_t link;
  const float* base_scores; /* one an output, as an objective's `start` gives them */
} GraftForest;

typedef struct GraftPrediction {
  size_t size;
  const GraftPage* page; /* on the context's device */
  GraftArray margins;    /* float32, page rows x outputs, any strides; on the same device */
  int32_t accumulate;    /* add the trees to what is there, rather than to the base scores */
  int32_t apply_link;    /* then turn margins into predictions; argmax writes the first column */
  /* None, unless the ranks hold different columns of the same rows. Then, in host memory, int32:
   * for each of the forest's columns, its place in this rank's page, or -1 if it is another's. */
  GraftArray places;
} GraftPrediction;

/* What an explanation holds for each row. With c columns, the bias is number c. */
enum {
  GRAFT_LEAVES = 0,        /* trees: the node at which the row ends */
  GRAFT_CONTRIBUTIONS = 1, /* outputs x (c + 1): SHAP values, which add up to the margin */
  GRAFT_INTERACTIONS = 2   /* outputs x (c + 1) x (c + 1): each line adds up to a contribution */
};

typedef struct GraftExplanation {
  size_t size;
  const GraftPage* page; /* on the context's device */
  GraftArray out;        /* float32, page rows x values, contiguous; on the same device */
  int64_t columns;
  int32_t kind;
  int32_t approximate; /* credit each split on the row's path with the change in the mean leaf */
  int32_t from_zero;   /* leave the base scores out of the bias */
} GraftExplanation;

typedef struct GraftPredictorTable {
  size_t size;
  /* Takes these trees in place of any others, copying what it needs. */
  GraftStatus (*load)(void* self, const GraftForest* forest);
  /* Adds the trees in order, in float32. May be called from several threads at once. */
  GraftStatus (*predict)(void* self, const GraftPrediction* prediction);
  /* May be null. May be called from several threads at once. */
  GraftStatus (*explain)(void* self, const GraftExplanation* explanation);
} GraftPredictorTable;
