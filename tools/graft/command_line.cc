#include "command_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/program_options.hpp>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <span>
#include <sstream>
#include <system_error>
#include <tuple>
#include <utility>

#include "console.h"
#include "declared.h"
#include "graft/internal/parameter_names.h"
#include "graft/internal/uri.h"
#include "options.h"
#include "parameter_help.h"
#include "ranks.h"

namespace graft::command {
namespace {

namespace po = boost::program_options;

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

void TakeOperands(const Command& command, std::span<const std::string> words, Arguments& to) {
  for (const auto& [noun, place] : command.operands) {
    if (words.empty()) throw po::error(fmt::format("no {} is given", noun));
    to.*place = words[0];
    words = words.subspan(1);
  }
  for (const std::string& word : words) {
    if (!command.usage.ends_with("[name=value ...]")) {
      throw po::error(fmt::format("unexpected argument \"{}\"", word));
    }
    const size_t equals = word.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw po::error(fmt::format("after the {}, \"{}\" should be name=value",
                                  command.operands.back().noun, word));
    }
    to.parameters.emplace_back(word.substr(0, equals), word.substr(equals + 1));
  }
}

// An unset shell variable gives one, which must not pass for leaving the option out.
void RefuseEmptyValues(const po::parsed_options& parsed) {
  for (const po::option& option : parsed.options) {
    if (option.string_key.empty() || option.unregistered ||
        std::ranges::count(option.value, "") == 0)
      continue;
    throw po::error(fmt::format("--{} is given an empty value", option.string_key));
  }
}

// With no byte-order mark. Boost would take the end of a name such as "Policy#2" for a comment.
std::string ConfigText(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw po::error(std::generic_category().message(errno));
  std::string text;
  for (std::string line; std::getline(file, line); text += line + '\n') {
    if (text.empty() && line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    const size_t mark = line.find('#');
    if (mark == 0 || mark == std::string::npos || line[mark - 1] == ' ' || line[mark - 1] == '\t')
      continue;
    throw po::error(
        fmt::format("line {}: put a space before a # that starts a comment, and give a value that "
                    "holds one on the command line",
                    std::ranges::count(text, '\n') + 1));
  }
  return text;
}

// Stores the file's options beneath those already `given`. The other lines are parameters.
Parameters ReadConfig(const std::string& path, const Command& command,
                      const po::options_description& options, po::variables_map& given) {
  Parameters parameters;
  try {
    std::istringstream text(ConfigText(path));
    const auto parsed = po::parse_config_file(text, options, /*allow_unregistered=*/true);
    RefuseEmptyValues(parsed);
    po::store(parsed, given);
    for (const po::option& line : parsed.options) {
      if (!line.unregistered || std::ranges::count(command.skipped, line.string_key) > 0) continue;
      std::string option = line.string_key;
      std::ranges::replace(option, '_', '-');
      option.erase(0, option.find_first_not_of('-'));
      if (options.find_nothrow(option, /*approx=*/false) != nullptr) {
        throw po::error(fmt::format("write {} as {}", line.string_key, option));
      }
      parameters.emplace_back(line.string_key, line.value.front());
    }
  } catch (const po::error& error) {
    throw po::error(fmt::format("--config {}: {}", path, error.what()));
  }
  return parameters;
}

// Parts the readers' parameters from the rest.
void PrepareReading(Arguments& to) {
  Registry& registry = *to.host.registry;
  std::vector<Uri> files = {ParseUri(to.subject)};
  for (const std::string& file : to.valid) files.push_back(ParseUri(file));
  if (std::ranges::count(files, "-", &Uri::path) > 1) {
    throw po::error("standard input can be read only once, so only one file may be -");
  }
  std::vector<const Component*> readers;
  readers.reserve(files.size());
  for (const Uri& file : files) readers.push_back(&ReaderOf(file, to.format, registry));
  const Parameters given = to.parameters;
  to.reader_parameters = TakeReaderParameters(to.parameters, readers, registry);

  // A binary file was read when it was made, but these may still confirm how.
  const bool binary = std::string_view(readers[0]->name) == "graft";
  NoteMeanings(WithDefaults(files[0].query, binary ? given : to.reader_parameters, registry),
               to.targets);
}

std::string Help(const Command& command, const po::options_description& options,
                 Registry& registry) {
  std::ostringstream help;
  help << "Usage: graft " << command.name << (command.usage.empty() ? "" : " ") << command.usage
       << " [options]\n\n"
       << command.summary << "\n\n"
       << options;
  if (command.describe_parameters != nullptr) {
    help << "\nParameters, given as name=value:\n" << command.describe_parameters(registry);
  }
  if (command.ReadsData()) {
    help
        << "\nA data file may be - for standard input, or a URI such as FILE?format=libsvm#CACHE.\n"
        << DescribeReaderParameters(registry);
  }
  return help.str();
}

// Into `given`. Returns the words that are no options, and the parameters of any --config file.
std::pair<std::vector<std::string>, Parameters> Parse(const Command& command,
                                                      const std::vector<std::string>& words,
                                                      const po::options_description& options,
                                                      po::variables_map& given) {
  // An abbreviation that works today would break when an option is added.
  const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  // Unknown options wait until the rest are stored, since those may name the ranks to tell.
  const auto parsed =
      po::command_line_parser(words).options(options).style(style).allow_unregistered().run();
  RefuseEmptyValues(parsed);
  po::store(parsed, given);
  for (const po::option& option : parsed.options) {
    if (option.unregistered) throw po::unknown_option(option.original_tokens.front());
  }
  return {po::collect_unrecognized(parsed.options, po::include_positional),
          given.contains("config")
              ? ReadConfig(given["config"].as<std::string>(), command, options, given)
              : Parameters()};
}

}  // namespace

void Run(const Command& command, const std::vector<std::string>& words, Team& team) {
  Arguments arguments;
  const po::options_description options = Options(command.options, arguments);
  po::variables_map given;
  std::vector<std::string> operands;
  Parameters configured;
  std::optional<std::string> misuse;
  try {
    std::tie(operands, configured) = Parse(command, words, options, given);
  } catch (const po::error& error) {
    misuse = error.what();
  }
  // The ranks join as early as they can, so that what is wrong on all is said once.
  arguments.host.registry = MakeRegistry(given["plugin-dir"]);
  JoinRanks(given, arguments.host);
  team = arguments.host.team;
  team.Together([&] {
    try {
      if (misuse) throw po::error(*misuse);
      if (given.contains("help")) return Print(Help(command, options, *arguments.host.registry));
      po::notify(given);
      if (given.contains("label-lower") != given.contains("label-upper")) {
        throw po::error("--label-lower and --label-upper go together");
      }
      TakeOperands(command, operands, arguments);
      arguments.parameters =
          WithDefaults(arguments.parameters, configured, *arguments.host.registry);
      if (command.ReadsData()) PrepareReading(arguments);
    } catch (const po::error& error) {
      throw Error(fmt::format("{} (see `graft {} --help`)", error.what(), command.name));
    }
    CheckRanks(given, arguments);
    arguments.host.log = Log;
    command.run(arguments);
  });
}

}  // namespace graft::command
