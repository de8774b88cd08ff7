#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "commands.h"
#include "console.h"
#include "graft/booster.h"
#include "progress.h"
#include "reading.h"

namespace graft::command {
namespace {

namespace fs = std::filesystem;

// Finds out before training, not after it, that the model cannot or should not be saved there.
void CheckDestination(const Arguments& arguments) {
  const fs::path model = arguments.model;
  const std::string place = fmt::format("--model {}", arguments.model);
  if (!model.has_filename() || fs::is_directory(model)) {
    throw Error(fmt::format("{}: give the name of a file, not of a folder", place));
  }
  CheckModelName(model);
  const fs::path folder = fs::absolute(model).parent_path() / "";
  if (access(folder.c_str(), W_OK | X_OK) != 0) {
    const std::error_code reason(errno, std::generic_category());
    throw std::system_error(reason, fmt::format("{}: cannot write in {}", place, folder.string()));
  }
  std::vector<std::string> inputs = arguments.valid;
  inputs.push_back(arguments.subject);
  for (const std::string& input : inputs) {
    if (std::error_code absent; fs::equivalent(model, input, absent)) {
      throw Error(fmt::format("{}: that would replace the data file {}", place, input));
    }
  }
}

}  // namespace

void Train(const Arguments& arguments) {
  CheckDestination(arguments);
  const Dataset training = ReadTraining(arguments);
  const std::vector<Column>& columns = training.Info().columns;

  Booster booster(training, arguments.parameters, arguments.host);
  const Targets targets{arguments.label, arguments.weight, /*weight_optional=*/true,
                        /*named_classes=*/!training.Info().classes.empty()};
  for (size_t i = 0; i < arguments.valid.size(); ++i) {
    booster.AddValidation(i == 0 ? "valid" : fmt::format("valid{}", i + 1),
                          ReadLabelled(arguments, arguments.valid[i], columns, targets));
  }

  Progress progress(arguments.rounds);
  int64_t done = 0;
  Model model = booster.Train({
      .rounds = arguments.rounds,
      .early_stop = arguments.early_stop,
      .score_training = arguments.valid.empty(),
      .on_round = [&](int64_t rounds, auto scores) { progress.Advance(done = rounds, scores); },
  });
  progress.Finish();

  if (!targets.label.empty()) model.attributes[kLabelAttribute] = targets.label;
  if (!targets.weight.empty()) model.attributes[kWeightAttribute] = targets.weight;
  Save(model, arguments.model);
  Log(LogLevel::kInfo, fmt::format("saved {}, which ends at round {}{}", arguments.model,
                                   model.rounds(), model.rounds() < done ? ", the best" : ""));
}

}  // namespace graft::command
