// `graft cv`.
#include <fmt/core.h>

#include "commands.h"
#include "console.h"
#include "csv.h"
#include "destination.h"
#include "progress.h"
#include "reading.h"
#include "training.h"

namespace graft::command {
namespace {

std::string AsCsv(const std::vector<std::vector<Score>>& history) {
  std::string text = "round";
  for (const Score& score : history[0]) {
    const std::string name = score.data + "-" + score.metric;
    text += fmt::format(",{},{}", CsvCell(name + "-mean"), CsvCell(name + "-std"));
  }
  for (size_t round = 0; round < history.size(); ++round) {
    text += fmt::format("\n{}", round + 1);
    for (const Score& score : history[round]) {
      text += fmt::format(",{:.9g},{:.9g}", score.value, score.spread);
    }
  }
  return text + '\n';
}

}  // namespace

void CrossValidateFile(const Arguments& arguments) {
  const int64_t rounds = arguments.rounds.value_or(Schedule().rounds);
  if (rounds == 0) throw Error("--rounds must be at least 1, for there to be scores");
  Destination every_round(arguments);
  auto [data, targets] = ReadTraining(arguments);
  data = ForEachRound(data, arguments.host);
  const Parameters parameters = WithOffset(arguments.parameters, targets);
  const Dealing dealing = DealingFor(data, parameters, arguments.host);
  const std::vector<Fold> folds = MakeFolds(data, arguments.folds, dealing, arguments.host);
  Log(LogLevel::kInfo, fmt::format("dealt {} folds {}", folds.size(), Describe(dealing)));

  Progress progress(rounds);
  const auto history =
      CrossValidate(data, folds, parameters,
                    {.rounds = rounds,
                     .early_stop = arguments.early_stop,
                     .score_training = !arguments.output.empty(),
                     .on_round = [&](int64_t done, auto means) { progress.Advance(done, means); }},
                    arguments.host);
  progress.Finish();

  if (!arguments.output.empty()) {
    every_round.Write(AsCsv(history));
    every_round.Finish();
  }
  Print(fmt::format("rounds {}\n", history.size()));
  for (const Score& score : history.back()) {
    if (score.data != "valid") continue;
    Print(fmt::format("{} {:.9g} +/- {:.3g}\n", score.metric, score.value, score.spread));
  }
}

}  // namespace graft::command
