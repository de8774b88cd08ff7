/* The `input` of the matrix "graft_writer": where the bytes of a file go, from first to last. */
#pragma once

#include "graft/abi/base.h"

typedef struct GraftSink {
  size_t size;
  void* self;
  GraftStatus (*write)(void* self, const void* data, int64_t bytes);
} GraftSink;
