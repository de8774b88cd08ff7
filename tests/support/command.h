// Runs the `graft` command as a user does, in a folder of its own.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.h"

namespace graft::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

// So that a leaf is the mean of its labels.
inline const std::string kFit = " --rounds 1 eta=1 lambda=0 min_child_weight=0";

class CommandTest : public testing::Test {
 protected:
  Outcome Shell(const std::string& line) const;
  // `words` are for the shell.
  Outcome Graft(const std::string& words) const;
  // Expects success, and returns the standard output.
  std::string Output(const std::string& words) const;
  // Expects status 1, no output, and a last message that holds all of these parts.
  void ExpectError(const std::string& words, std::initializer_list<std::string> parts) const;

  // Trains model.json on this CSV, whose label is "y".
  void Fit(std::string_view csv, const std::string& words = "") const;
  // Expects model.json to give these numbers for a file.
  void ExpectPredictions(const std::string& file_and_words,
                         const std::vector<double>& expected) const;

  void Write(const std::string& name, std::string_view contents) const;
  std::string Read(const std::string& name) const;
  const std::filesystem::path& folder() const { return folder_.path(); }

  // The folder with the bin/ and lib/ to run.
  std::filesystem::path installation_ = BuildDirectory();
  std::string launcher_;  // words to put before the command

 private:
  TempDirectory folder_;
};

std::string ForShell(const std::filesystem::path& path);
std::vector<std::string> Lines(const std::string& text);
void ExpectHolds(const std::string& text, std::initializer_list<std::string> parts);

}  // namespace graft::test
