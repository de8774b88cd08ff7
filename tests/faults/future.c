/* A plugin, in C, from a later release. */
#include "graft/abi.h"

const GraftPlugin* graft_plugin(void) {
  static const GraftPlugin plugin = {sizeof plugin, GRAFT_ABI_VERSION + 1, NULL, 0};
  return &plugin;
}
