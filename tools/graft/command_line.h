// How the words after a command's name, and any --config file, become its Arguments.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "commands.h"

namespace graft::command {

struct Operand {
  std::string_view noun;
  std::string Arguments::* place;
};

struct Command {
  std::string_view name;
  std::string_view summary;
  std::string_view usage = {};  // what follows the name; if it takes parameters, it ends in them
  std::vector<Operand> operands = {};
  std::vector<std::string_view> options = {};  // by key, beside those that every command takes
  // Options that it passes over in a --config file, so that one file serves several commands.
  std::vector<std::string_view> skipped = {};
  std::string (*describe_parameters)(Registry&) = nullptr;
  void (*run)(const Arguments&) = nullptr;

  bool ReadsData() const { return std::ranges::count(options, "format") > 0; }
};

// Runs the command, or prints its help if the words ask for that. Sets `team` if it joins one.
void Run(const Command& command, const std::vector<std::string>& words, Team& team);

}  // namespace graft::command
