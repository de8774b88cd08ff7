#include <fmt/core.h>

#include "commands.h"
#include "console.h"
#include "declared.h"
#include "destination.h"
#include "graft/booster.h"
#include "progress.h"
#include "reading.h"

namespace graft::command {

void Train(const Arguments& arguments) {
  CheckDestination("--model", arguments.model, arguments);
  CheckModelName(arguments.model);
  const Dataset training = ReadTraining(arguments);
  const std::vector<Column>& columns = training.Info().columns;

  Targets targets = arguments.targets;
  targets.weight_optional = true;
  targets.named_classes = !training.Info().classes.empty();
  Parameters parameters = arguments.parameters;
  if (!targets.offset.empty() && ValueOf(parameters, "offset").empty()) {
    parameters.emplace_back("offset", "true");
  }

  Booster booster(training, parameters, arguments.host);
  for (size_t i = 0; i < arguments.valid.size(); ++i) {
    booster.AddValidation(i == 0 ? "valid" : fmt::format("valid{}", i + 1),
                          ReadLabelled(arguments, arguments.valid[i], columns, targets));
  }

  const int64_t total = arguments.rounds.value_or(Schedule().rounds);
  Progress progress(total);
  int64_t done = 0;
  Model model = booster.Train({
      .rounds = total,
      .early_stop = arguments.early_stop,
      .score_training = arguments.valid.empty(),
      .on_round = [&](int64_t rounds, auto scores) { progress.Advance(done = rounds, scores); },
  });
  progress.Finish();

  Remember(targets, model);
  Save(model, arguments.model);
  Log(LogLevel::kInfo, fmt::format("saved {}, which ends at round {}{}", arguments.model,
                                   model.rounds(), model.rounds() < done ? ", the best" : ""));
}

}  // namespace graft::command
