#include "command_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/program_options.hpp>
#include <filesystem>
#include <memory>
#include <span>
#include <sstream>

#include "console.h"
#include "graft/booster.h"

namespace graft::command {
namespace {

namespace po = boost::program_options;

constexpr unsigned kHelpWidth = 100;

template <class T>
po::typed_value<T>* Value(T* target, const char* placeholder) {
  return po::value(target)->value_name(placeholder);
}

template <class T>
po::typed_value<T>* Count(T* target, const char* option, T least) {
  return Value(target, "N")->notifier([=](T count) {
    if (count < least) {
      throw po::error(fmt::format("--{} must be at least {}, not {}", option, least, count));
    }
  });
}

// The command's options, each bound to its place in `to`.
po::options_description Options(const Command& command, Arguments& to) {
  po::options_description all;
  auto add = all.add_options();
  add("model", Value(&to.model, "FILE")->required(), "The model, in XGBoost's JSON.");
  add("label", Value(&to.label, "COL"), "The column to predict. LIBSVM files need none.");
  add("weight", Value(&to.weight, "COL"), "The column that holds each row's weight.");
  add("categorical", Value(&to.categorical, "COL"),
      "Read a column as categories, even if it holds numbers. Repeatable.");
  add("rounds", Count<int64_t>(&to.rounds, "rounds", 0)->default_value(Schedule().rounds),
      "Rounds of boosting.");
  add("valid", Value(&to.valid, "FILE"), "Score this file after each round. Repeatable.");
  add("early-stop", Count<int64_t>(&to.early_stop, "early-stop", 1),
      "Stop after N rounds with no better score on the last --valid file, and end the model at "
      "the best round.");
  add("format", Value(&to.format, "NAME"),
      "The files' reader: csv, libsvm or a plugin's. Default: by extension.");

  po::options_description options("Options", kHelpWidth);
  for (const auto& option : all.options()) {
    if (std::ranges::count(command.options, option->long_name()) > 0) options.add(option);
  }
  auto add_common = options.add_options();
  add_common("threads", Count(&to.host.threads, "threads", 0), "Default: 0, for all cores.");
  add_common("plugin-dir", Value<std::vector<std::string>>(nullptr, "DIR"),
             "Look for plugins here first. Repeatable.");
  add_common("help,h", "Show this help.");
  return options;
}

std::shared_ptr<Registry> MakeRegistry(const po::variable_value& option) {
  std::vector<std::filesystem::path> directories;
  if (!option.empty()) {
    for (const std::string& name : option.as<std::vector<std::string>>()) {
      if (!std::filesystem::is_directory(name)) {
        throw Error(fmt::format("--plugin-dir {}: there is no such folder", name));
      }
      directories.push_back(std::filesystem::canonical(name));
    }
  }
  return std::make_shared<Registry>(directories);
}

void TakeOperands(const Command& command, std::span<const std::string> operands, Arguments& to) {
  if (!command.operands.empty()) {
    if (operands.empty()) throw po::error(fmt::format("no {} is given", command.subject));
    to.subject = operands[0];
    operands = operands.subspan(1);
  }
  for (const std::string& word : operands) {
    if (!command.operands.ends_with("[name=value ...]")) {
      throw po::error(fmt::format("unexpected argument \"{}\"", word));
    }
    const size_t equals = word.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw po::error(
          fmt::format("after the {}, \"{}\" should be name=value", command.subject, word));
    }
    to.parameters.emplace_back(word.substr(0, equals), word.substr(equals + 1));
  }
}

std::string Help(const Command& command, const po::options_description& options,
                 Registry& registry) {
  std::ostringstream help;
  help << "Usage: graft " << command.name << (command.operands.empty() ? "" : " ")
       << command.operands << " [options]\n\n"
       << command.summary << "\n\n"
       << options;
  if (command.describe_parameters != nullptr) {
    help << "\nParameters, given as name=value:\n" << command.describe_parameters(registry);
  }
  return help.str();
}

}  // namespace

void Run(const Command& command, const std::vector<std::string>& words) {
  Arguments arguments;
  const po::options_description options = Options(command, arguments);
  try {
    // An abbreviation that works today would break when an option is added.
    const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
    const auto parsed = po::command_line_parser(words).options(options).style(style).run();
    po::variables_map given;
    po::store(parsed, given);
    arguments.host.registry = MakeRegistry(given["plugin-dir"]);
    if (given.contains("help")) {
      Print(Help(command, options, *arguments.host.registry));
      return;
    }
    po::notify(given);
    TakeOperands(command, po::collect_unrecognized(parsed.options, po::include_positional),
                 arguments);
  } catch (const po::error& error) {
    throw Error(fmt::format("{} (see `graft {} --help`)", error.what(), command.name));
  }
  arguments.host.log = Log;
  command.run(arguments);
}

}  // namespace graft::command
