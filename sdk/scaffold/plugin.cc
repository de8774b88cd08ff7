#include <graft/sdk/plugin.h>

#include "loss.h"

GRAFT_PLUGIN(plugin) {
  plugin.Add<graft::RowObjective<Loss>>({.name = "myloss", .help = "Asymmetric squared error."});
}
