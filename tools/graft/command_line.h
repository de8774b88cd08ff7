// The options, and how the words after a command's name become its Arguments.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands.h"

namespace graft::command {

struct Command {
  std::string_view name;
  std::string_view summary;
  // What follows the name in the usage line. Empty if the command takes options alone.
  std::string_view operands = {};
  std::string_view subject = "data file";      // what the first operand is
  std::vector<std::string_view> options = {};  // beside those that every command takes
  std::string (*describe_parameters)(Registry&) = nullptr;
  void (*run)(const Arguments&) = nullptr;
};

// Runs the command, or prints its help if the words ask for that.
void Run(const Command& command, const std::vector<std::string>& words);

}  // namespace graft::command
