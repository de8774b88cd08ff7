// What a command line comes to, and the commands that take it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "graft/dmatrix.h"
#include "graft/host.h"
#include "graft/parameters.h"
#include "targets.h"

namespace graft::command {

// A string that was not given is empty.
struct Arguments {
  std::string subject;  // the operand: a data file, a plugin or a device
  std::string model;
  std::string output;
  std::string config;
  Parameters parameters;
  Host host;

  // Reading.
  std::string format;
  Parameters reader_parameters;
  Paging paging;
  Targets targets;
  std::vector<std::string> categorical;
  std::vector<std::string> ignore;
  std::vector<std::string> valid;

  // Training.
  std::string start;  // the model to continue
  std::string resume;
  int64_t checkpoint_every = 0;
  std::optional<int64_t> rounds;
  int64_t early_stop = 0;
  std::optional<double> hold_out;
  int64_t folds = 0;

  // Using a model.
  std::string range;  // of rounds
  std::vector<std::string> keep;
  bool margin = false;
  bool classes = false;
  bool leaves = false;
  bool contribs = false;
  bool approximate = false;
  bool interactions = false;
  bool verbatim = false;
  bool importance = false;
  std::string dump;
  bool plain = false;
  int64_t sample = 0;
};

void Train(const Arguments& arguments);
void CrossValidateFile(const Arguments& arguments);
void Predict(const Arguments& arguments);
void Evaluate(const Arguments& arguments);
void Convert(const Arguments& arguments);
void Inspect(const Arguments& arguments);
void Export(const Arguments& arguments);
void WriteReport(const Arguments& arguments);
void ShowParameters(const Arguments& arguments);
void ShowPlugins(const Arguments& arguments);
void ShowDevices(const Arguments& arguments);
void NewPlugin(const Arguments& arguments);
void CheckPlugin(const Arguments& arguments);
void CheckDevice(const Arguments& arguments);

}  // namespace graft::command
