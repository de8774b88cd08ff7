// What a command line comes to, and the commands that take it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "graft/host.h"
#include "graft/parameters.h"

namespace graft::command {

// A string that was not given is empty.
struct Arguments {
  std::string subject;  // the first operand: a data file, a plugin or a device
  std::string format;
  std::string model;
  std::string label;
  std::string weight;
  std::vector<std::string> categorical;
  std::vector<std::string> valid;
  int64_t rounds = 0;
  int64_t early_stop = 0;
  Parameters parameters;
  Host host;
};

// The attributes in which a model remembers the columns that it was trained with.
inline constexpr const char* kLabelAttribute = "graft.label";
inline constexpr const char* kWeightAttribute = "graft.weight";

void Train(const Arguments& arguments);
void Predict(const Arguments& arguments);
void Evaluate(const Arguments& arguments);
void ShowPlugins(const Arguments& arguments);
void ShowDevices(const Arguments& arguments);
void NewPlugin(const Arguments& arguments);
void CheckPlugin(const Arguments& arguments);
void CheckDevice(const Arguments& arguments);

}  // namespace graft::command
