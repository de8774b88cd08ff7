/* Collective: the transport between the ranks of a job. Components never call it. They go through
 * their context, and the core sees to it that every rank makes the same call. */
#pragma once

#include "graft/abi/base.h"

/* Valid while the instance lives. */
typedef struct GraftPlace {
  size_t size;
  int32_t rank;
  int32_t ranks;
  /* The kinds of device whose memory `sum` takes, separated by commas; or empty. */
  const char* devices;
} GraftPlace;

typedef struct GraftCollectiveTable {
  size_t size;
  GraftStatus (*describe)(void* self, GraftPlace* place);
  /* Replaces each word by its sum over the ranks, modulo 2^64. */
  GraftStatus (*sum)(void* self, uint64_t* words, int64_t count);
  /* Rank r's bytes come to lie from all + starts[r] to all + starts[r + 1], in host memory. Each
   * rank has put its own there already. */
  GraftStatus (*gather)(void* self, char* all, const int64_t* starts);
} GraftCollectiveTable;
