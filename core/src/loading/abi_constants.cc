// The value of each constant of the ABI. Compiled plugins hold these numbers, so the one edit
// allowed is to add a constant at the end of its list.
#include "graft/abi.h"
#include "graft/detail/arrays_input.h"

namespace {

template <class... Constants>
constexpr bool CountFrom(int next, Constants... constants) {
  return ((constants == next++) && ...);
}

static_assert(CountFrom(0, GRAFT_ELEMENT_BIT, GRAFT_ELEMENT_BOOL, GRAFT_ELEMENT_INT8,
                        GRAFT_ELEMENT_INT16, GRAFT_ELEMENT_INT32, GRAFT_ELEMENT_INT64,
                        GRAFT_ELEMENT_UINT8, GRAFT_ELEMENT_UINT16, GRAFT_ELEMENT_UINT32,
                        GRAFT_ELEMENT_UINT64, GRAFT_ELEMENT_FLOAT16, GRAFT_ELEMENT_BFLOAT16,
                        GRAFT_ELEMENT_FLOAT32, GRAFT_ELEMENT_FLOAT64));
static_assert(CountFrom(0, GRAFT_NO_STREAM, GRAFT_DEFAULT_STREAM, GRAFT_THREAD_STREAM));
static_assert(CountFrom(0, GRAFT_OK, GRAFT_FAILED));
static_assert(CountFrom(1, GRAFT_FLOAT32, GRAFT_INT32, GRAFT_INT64));
static_assert(GRAFT_HOST == -1);
static_assert(CountFrom(0, GRAFT_LOG_INFO, GRAFT_LOG_WARNING));
static_assert(CountFrom(0, GRAFT_DEVICE_MEMORY, GRAFT_PINNED_MEMORY));
static_assert(GRAFT_BY_ROWS == 1 && GRAFT_BY_COLUMNS == 2 && GRAFT_BY_QUERIES == 4);
static_assert(CountFrom(0, GRAFT_LINK_IDENTITY, GRAFT_LINK_LOGISTIC, GRAFT_LINK_SOFTMAX,
                        GRAFT_LINK_ARGMAX, GRAFT_LINK_EXP, GRAFT_LINK_STEP, GRAFT_LINK_SORTED,
                        GRAFT_LINK_GAPS));
static_assert(CountFrom(0, GRAFT_LABELS_REAL, GRAFT_LABELS_BINARY, GRAFT_LABELS_CLASSES));
static_assert(CountFrom(1, GRAFT_SUFFIX_NUMBER, GRAFT_SUFFIX_MINUS));
static_assert(CountFrom(0, GRAFT_DENSE, GRAFT_CSR));
static_assert(CountFrom(0, GRAFT_ROLE_FEATURE, GRAFT_ROLE_NUMBER, GRAFT_ROLE_CATEGORY,
                        GRAFT_ROLE_LABEL, GRAFT_ROLE_WEIGHT, GRAFT_ROLE_IGNORED, GRAFT_ROLE_CLASS,
                        GRAFT_ROLE_QUERY, GRAFT_ROLE_BASE_MARGIN, GRAFT_ROLE_LOWER_BOUND,
                        GRAFT_ROLE_UPPER_BOUND));
static_assert(CountFrom(0, GRAFT_DEVICE, GRAFT_MATRIX, GRAFT_OBJECTIVE, GRAFT_METRIC, GRAFT_UPDATER,
                        GRAFT_PREDICTOR, GRAFT_COLLECTIVE));
static_assert(CountFrom(0, GRAFT_REAL, GRAFT_INTEGER, GRAFT_TEXT, GRAFT_LIST, GRAFT_REALS,
                        GRAFT_BOOLEAN));
static_assert(CountFrom(0, GRAFT_LEAVES, GRAFT_CONTRIBUTIONS, GRAFT_INTERACTIONS));
static_assert(CountFrom(0, GRAFT_ARRAYS_DENSE, GRAFT_ARRAYS_CSR, GRAFT_ARRAYS_CSC,
                        GRAFT_ARRAYS_CONVERT, GRAFT_ARRAYS_LOCATE, GRAFT_ARRAYS_MARK));

}  // namespace
