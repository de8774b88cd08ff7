/* Statuses and arrays. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { GRAFT_OK = 0, GRAFT_FAILED = 1 };

/* A failure's message stays valid until the thread's next call into the module that returned it. */
typedef struct GraftStatus {
  int32_t code;
  const char* message;
} GraftStatus;

enum { GRAFT_FLOAT32 = 1, GRAFT_INT32 = 2, GRAFT_INT64 = 3 };

/* The `device` of an array in host memory. Any other value is an ordinal of the context's kind. */
enum { GRAFT_HOST = -1 };

/* A borrowed two-dimensional array. All zeros means that there is none. */
typedef struct GraftArray {
  void* data;
  int64_t shape[2];   /* rows, columns */
  int64_t strides[2]; /* in elements */
  int32_t type;
  int32_t device;
} GraftArray;

typedef struct GraftStrings {
  const char* const* items;
  int64_t count;
} GraftStrings;
