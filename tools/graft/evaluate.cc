#include <fmt/core.h>

#include <string>

#include "commands.h"
#include "console.h"
#include "graft/scorer.h"
#include "models.h"
#include "reading.h"

namespace graft::command {

void Evaluate(const Arguments& arguments) {
  const Model model = LoadRounds(arguments);
  const Scorer scorer(model, arguments.parameters, arguments.host);
  const Targets targets = TargetsFor(model, arguments);
  const Dataset data = ReadLabelled(arguments, arguments.subject, model.columns, targets);
  for (const Score& score : scorer.Evaluate(data)) {
    Print(fmt::format("{} {:.9g}\n", score.metric, score.value));
  }
}

}  // namespace graft::command
