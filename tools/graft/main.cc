#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <exception>
#include <new>
#include <regex>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "command_line.h"
#include "commands.h"
#include "console.h"
#include "graft/detail/memory_shares.h"
#include "interruption.h"
#include "parameter_help.h"
#include "ranks.h"

namespace graft::command {
namespace {

constexpr Operand kData{"data file", &Arguments::subject};
constexpr Operand kModel{"model file", &Arguments::model};

// And the options of a command that reads data.
std::vector<std::string_view> WithReading(std::vector<std::string_view> options) {
  options.insert(options.end(), {"format", "memory-limit", "cache", "offset", "ignore"});
  return options;
}

// The same, for labelled rows.
std::vector<std::string_view> WithColumns(std::vector<std::string_view> options) {
  options.insert(options.end(), {"label", "label-lower", "label-upper", "weight", "qid"});
  return WithReading(std::move(options));
}

std::vector<Command> Commands() {
  return {
      {.name = "train",
       .summary = "Train a model on a CSV, LIBSVM or binary file.",
       .usage = "DATA --label COL --model FILE [name=value ...]",
       .operands = {kData},
       .options =
           WithColumns({"model", "config", "categorical", "continue", "resume", "checkpoint-every",
                        "rounds", "valid", "early-stop", "hold-out", "collective", "split"}),
       .skipped = {"folds", "output"},
       .describe_parameters = DescribeTrainingParameters,
       .run = Train},
      {.name = "cv",
       .summary = "Cross-validate: give each metric's mean and spread over k folds.",
       .usage = "DATA --label COL [name=value ...]",
       .operands = {kData},
       .options = WithColumns({"output/rounds", "config", "categorical", "rounds", "folds",
                               "early-stop/folds", "collective", "split"}),
       .skipped = {"model", "valid", "hold-out", "continue", "resume", "checkpoint-every"},
       .describe_parameters = DescribeTrainingParameters,
       .run = CrossValidateFile},
      {.name = "predict",
       .summary = "Write a model's predictions, or explanations of them, as CSV.",
       .usage = "DATA --model FILE [name=value ...]",
       .operands = {kData},
       .options = WithReading({"model", "output", "rounds/range", "margin", "classes", "leaves",
                               "contribs", "approximate", "interactions", "keep", "verbatim",
                               "collective", "split"}),
       .describe_parameters = DescribePredictionParameters,
       .run = Predict},
      {.name = "eval",
       .summary = "Score a model, by default with the columns and metrics of its training.",
       .usage = "DATA --model FILE [name=value ...]",
       .operands = {kData},
       .options = WithColumns({"model", "rounds/range", "collective", "split"}),
       .describe_parameters = DescribePredictionParameters,
       .run = Evaluate},
      {.name = "convert",
       .summary = "Save a data file in the binary form, which loads with no parsing.",
       .usage = "DATA --output FILE.graft [name=value ...]",
       .operands = {kData},
       .options = WithColumns({"output/matrix", "categorical"}),
       .run = Convert},
      {.name = "inspect",
       .summary = "Show a model's objective, size, parameters, features and trees.",
       .usage = "MODEL",
       .operands = {kModel},
       .options = {"output", "rounds/range", "importance", "verbatim", "dump"},
       .run = Inspect},
      {.name = "export",
       .summary = "Save a model in the other format, in a plainer form, or with fewer rounds.",
       .usage = "MODEL --output FILE",
       .operands = {kModel},
       .options = {"output/model", "rounds/range", "plain"},
       .run = Export},
      {.name = "report",
       .summary = "Write one HTML page on how a model scores and explains a file.",
       .usage = "MODEL DATA --output FILE [name=value ...]",
       .operands = {kModel, kData},
       .options = WithColumns({"output", "valid", "rounds/range", "sample"}),
       .describe_parameters = DescribePredictionParameters,
       .run = WriteReport},
      {.name = "parameters",
       .summary = "Write the reference to every parameter, as Markdown.",
       .run = ShowParameters},
      {.name = "plugins",
       .summary = "List the plugins found, what each registers, and why any file was refused.",
       .run = ShowPlugins},
      {.name = "devices", .summary = "List the devices that can be used.", .run = ShowDevices},
      {.name = "check-device",
       .summary = "Hold a device against the CPU, byte for byte, on seeded cases.",
       .usage = "DEVICE",
       .operands = {{"device", &Arguments::subject}},
       .run = CheckDevice},
      {.name = "new-plugin",
       .summary = "Start a plugin: write a folder with a working loss, its test and its build.",
       .usage = "NAME",
       .operands = {{"name", &Arguments::subject}},
       .run = NewPlugin},
      {.name = "check-plugin",
       .summary = "Test a plugin's ABI, configuration, determinism and derivatives.",
       .usage = "FILE [name=value ...]",
       .operands = {{"plugin file", &Arguments::subject}},
       .run = CheckPlugin},
  };
}

std::string Overview(std::span<const Command> commands) {
  std::string text = "Usage: graft COMMAND ...\n\nTrains and serves gradient-boosted trees.\n\n";
  for (const Command& command : commands) {
    text += fmt::format("  {:14}{}\n", command.name, command.summary);
  }
  return text + "\n`graft COMMAND --help` explains one. `graft --version` gives the version.\n";
}

void Dispatch(const std::vector<std::string>& words, Team& team) {
  if (words.empty()) throw Error("no command is given (see `graft --help`)");
  const std::string& name = words.front();
  const std::vector<Command> commands = Commands();
  if (const auto found = std::ranges::find(commands, name, &Command::name);
      found != commands.end()) {
    Run(*found, {words.begin() + 1, words.end()}, team);
  } else if (name == "--help" || name == "-h") {
    Print(Overview(commands));
  } else if (name == "--version") {
    Print("graft " GRAFT_VERSION "\n");
  } else {
    throw Error(fmt::format("unknown command \"{}\" (see `graft --help`)", name));
  }
}

// The library counts rows from 0, and says so. The user of a file counts them from 1.
std::string CountingRowsFromOne(std::string message) {
  static const std::regex kRow(R"( row (\d+) ((?:is|are|a gradient) .*rows count from) 0)");
  std::smatch parts;
  if (!std::regex_search(message, parts, kRow)) return message;
  return fmt::format("{} row {} {} 1, below any header{}", parts.prefix().str(),
                     std::stoll(parts[1]) + 1, parts.str(2), parts.suffix().str());
}

std::string WithPagingHint(std::string message) {
  const auto says = [&](const char* text) { return message.find(text) != std::string::npos; };
  if (says("out of host memory") && !says(kPagingHint)) message += kPagingHint;
  return message;
}

void DispatchInUsersTerms(const std::vector<std::string>& words, Team& team) {
  try {
    Dispatch(words, team);
  } catch (const Error& error) {
    throw Error(WithPagingHint(CountingRowsFromOne(error.what())));
  }
}

}  // namespace
}  // namespace graft::command

int main(int argc, char** argv) {
  using graft::command::Say;
  // A closed pipe, or a file past its quota, is then a failure like any other.
  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);
  graft::Team team;
  bool succeeded = false;
  try {
    graft::command::DispatchInUsersTerms({argv + 1, argv + argc}, team);
    succeeded = true;
  } catch (const std::bad_alloc&) {
    Say("graft: out of host memory", graft::kPagingHint);
  } catch (const std::exception& error) {
    Say("graft: ", error.what());
  }
  graft::command::LeaveRanks(team, succeeded);
  if (!succeeded) graft::command::ActOnSignal();
  return succeeded ? 0 : 1;
}
