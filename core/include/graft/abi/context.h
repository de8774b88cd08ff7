/* What the core lends to a component, and the Device that it lends it from. */
#pragma once

#include "graft/abi/base.h"

enum { GRAFT_LOG_INFO = 0, GRAFT_LOG_WARNING = 1 };

/* Pinned memory is host memory that the device can also read and write. */
enum { GRAFT_DEVICE_MEMORY = 0, GRAFT_PINNED_MEMORY = 1 };

/* How the ranks of a job divide the data. These are bits. By rows, the whole is the ranks' rows in
 * rank order, and no query spans two. By columns, it is their columns in rank order. */
enum {
  GRAFT_BY_ROWS = 1,
  GRAFT_BY_COLUMNS = 2,
  GRAFT_BY_QUERIES = 4 /* for a metric: by rows, where those have groups and one output */
};

/* One step of a parallel loop. Steps that run at once have different `worker`s, below `threads`
 * and below the count of steps. */
typedef void (*GraftTask)(void* closure, int64_t index, int32_t worker);

/* Outlives every component made with it. Its functions may be called from any thread. */
typedef struct GraftContext {
  size_t size;
  void* core;
  int32_t threads;
  int32_t device; /* where arrays live: an ordinal, or GRAFT_HOST */
  void* stream;   /* the vendor's own handle; null on the host */

  /* Runs `task` for 0 .. count - 1, started in that order, and returns when all end. It nests. */
  void (*parallel_for)(void* core, int64_t count, GraftTask task, void* closure);
  void (*log)(void* core, int32_t level, const char* message);
  /* Null unless the host wants timings. */
  void (*add_time)(void* core, const char* phase, double seconds);

  /* The Device's, of the same names. A reader has no Device, and all but `wait` fail there. */
  GraftStatus (*allocate)(void* core, int64_t bytes, int32_t memory, void** pointer);
  void (*release)(void* core, void* pointer, int32_t memory);
  GraftStatus (*copy)(void* core, void* to, const void* from, int64_t bytes);
  GraftStatus (*wait)(void* core);

  /* There is one rank, unless the component's `splits` has the job's. Every rank must make the same
   * calls of the last two, in the same order, one at a time. A rank with no rows is not called at
   * all, and the core answers for it, with zeros and with no bytes. */
  int32_t rank;
  int32_t ranks;
  int32_t split;
  /* Replaces each word by its sum over the ranks, modulo 2^64. `device` is where the words are. */
  GraftStatus (*sum)(void* core, uint64_t* words, int64_t count, int32_t device);
  /* Rank r's bytes lie from *all + (*starts)[r] to the next start, until the next call of either.
   */
  GraftStatus (*gather)(void* core, const char* own, int64_t bytes, const char** all,
                        const int64_t** starts);
} GraftContext;

/* A kind of device. After `open`, its functions may be called from several threads at once. */
typedef struct GraftDeviceTable {
  size_t size;
  int32_t host_memory; /* nonzero if its memory is the host's */

  /* Names each device, by ordinal; valid while the instance lives. Fails if there is no driver. */
  GraftStatus (*list)(void* self, GraftStrings* names);
  /* Binds the instance to one device. All its work is queued on `*stream`: the host's, which it
   * must not destroy, or if that is null, one of its own that it writes there. */
  GraftStatus (*open)(void* self, int32_t ordinal, void** stream);
  /* The memory is aligned to 64 bytes, and not cleared. */
  GraftStatus (*allocate)(void* self, int64_t bytes, int32_t memory, void** pointer);
  /* Work that is already queued may go on using the memory. */
  void (*release)(void* self, void* pointer, int32_t memory);
  /* Queues a copy in any direction. A host source that is not pinned may be reused on return. */
  GraftStatus (*copy)(void* self, void* to, const void* from, int64_t bytes);
  /* Returns when all queued work has ended. */
  GraftStatus (*wait)(void* self);
} GraftDeviceTable;
