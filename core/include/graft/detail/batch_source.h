/* The `input` of "batches" and "paged": an iterator over matrices, whose rows they join. */
#pragma once

#include "graft/abi/matrix.h"

/* Each pass begins with `reset`, and may be left unfinished. `self` must outlive "batches", while
 * "paged" makes one pass as it is made. */
typedef struct GraftBatches {
  size_t size;
  void* self;
  GraftStatus (*reset)(void* self);
  /* `batch` comes null, and stays so at the end. A batch is valid until the next call of either. */
  GraftStatus (*next)(void* self, GraftMatrix* batch);
  /* Nonzero if rows of different batches are never of one query, whatever their ids. */
  int32_t separate_queries;
  /* Nonzero if each pass gives the very same matrices, which all exist at once. Passes are then not
   * compared, and the whole is streamed only if a batch is. */
  int32_t lasting;
} GraftBatches;
