/* The `input` of the matrix "graft_writer": where the bytes of a file go, from first to last. */
#pragma once

#include "graft/abi/base.h"

/* The layout in which a matrix gives its notes to the writer, or a binary file's to the host: an
 * array of strings, a name and then its value, which a null pointer ends. */
#define GRAFT_NOTES_LAYOUT "graft.notes.1"

typedef struct GraftSink {
  size_t size;
  void* self;
  GraftStatus (*write)(void* self, const void* data, int64_t bytes);
} GraftSink;
