#include "support/command.h"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

namespace graft::test {

std::string ForShell(const std::filesystem::path& path) {
  std::string quoted = "'";
  for (const char c : path.string()) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + "'";
}

Outcome CommandTest::Shell(const std::string& line) const {
  const std::string script = "unset GRAFT_PLUGIN_PATH; cd " + ForShell(folder()) + " && { " + line +
                             "; } >.stdout 2>.stderr";
  const int status = std::system(script.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, Read(".stdout"), Read(".stderr")};
}

Outcome CommandTest::Graft(const std::string& words) const {
  return Shell(launcher_ + ForShell(installation_ / "bin" / "graft") + " " + words);
}

std::string CommandTest::Output(const std::string& words) const {
  const Outcome outcome = Graft(words);
  EXPECT_EQ(outcome.status, 0) << "graft " << words << "\n" << outcome.err;
  return outcome.out;
}

void CommandTest::ExpectError(const std::string& words,
                              std::initializer_list<std::string> parts) const {
  SCOPED_TRACE("graft " + words);
  const Outcome outcome = Graft(words);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, "");
  ASSERT_NE(outcome.err, "");
  const std::string message = Lines(outcome.err).back();
  EXPECT_THAT(message, testing::StartsWith("graft: "));
  ExpectHolds(message, parts);
}

void CommandTest::Fit(std::string_view csv, const std::string& words) const {
  Write("train.csv", csv);
  Output("train train.csv --label y --model model.json " + words + kFit);
}

void CommandTest::ExpectPredictions(const std::string& file_and_words,
                                    const std::vector<double>& expected) const {
  const std::vector<std::string> lines =
      Lines(Output("predict --model model.json " + file_and_words));
  ASSERT_EQ(lines.size(), expected.size() + 1);
  EXPECT_EQ(lines[0], "prediction");
  for (size_t row = 0; row < expected.size(); ++row) {
    EXPECT_NEAR(std::stod(lines[row + 1]), expected[row], 1e-5 * std::max(1.0, expected[row]))
        << "row " << row << " of " << file_and_words;
  }
}

void CommandTest::Write(const std::string& name, std::string_view contents) const {
  folder_.Write(name, contents);
}

std::string CommandTest::Read(const std::string& name) const { return ReadFile(folder() / name); }

std::vector<std::string> Lines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

void ExpectHolds(const std::string& text, std::initializer_list<std::string> parts) {
  for (const std::string& part : parts) EXPECT_THAT(text, testing::HasSubstr(part));
}

}  // namespace graft::test
