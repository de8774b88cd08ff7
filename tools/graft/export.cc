// `graft export`.
#include <fmt/core.h>

#include "commands.h"
#include "console.h"
#include "destination.h"
#include "models.h"

namespace graft::command {

void Export(const Arguments& arguments) {
  CheckDestination("--output", arguments.output, arguments);
  const Model model = arguments.plain ? Plain(LoadRounds(arguments)) : LoadRounds(arguments);
  Save(model, arguments.output);
  WarnIfTakesCodes(model);
  Log(LogLevel::kInfo, fmt::format("saved {}, with {} rounds", arguments.output, model.rounds()));
}

}  // namespace graft::command
