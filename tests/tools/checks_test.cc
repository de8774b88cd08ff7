// `graft check-plugin` and `graft check-device`.
#include <map>

#include "support/command.h"
#include "support/devices.h"

namespace graft::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class CheckPlugin : public CommandTest {
 protected:
  // Expects a failure, and returns the report.
  std::string Report(const std::string& fault) const {
    const Outcome outcome = Graft("check-plugin " + ForShell(FaultyPlugin()) + " fault=" + fault);
    EXPECT_EQ(outcome.status, 1) << outcome.out;
    EXPECT_THAT(outcome.err, HasSubstr("checks failed"));
    return outcome.out;
  }
};

TEST_F(CheckPlugin, PassesTheBuiltIns) {
  for (const char* file : {"objectives.cpu.so", "metrics.cpu.so", "backend.cpu.so", "text.so"}) {
    const std::string report =
        Output("check-plugin " + ForShell(BuildDirectory() / "lib" / "graft" / "plugins" / file));
    EXPECT_THAT(report, HasSubstr("checks passed")) << report;
  }
}

TEST_F(CheckPlugin, SaysWhatItCouldNotCheck) {
  const std::string report = Output("check-plugin " + ForShell(FaultyPlugin()));
  EXPECT_THAT(report,
              ContainsRegex("faulty\n.*ok +gradient .*lossless\n.*skipped +gradient .*no loss"));
}

TEST_F(CheckPlugin, ReportsAWrongSignWithOrWithoutALoss) {
  const std::string line = "FAILED +gradient +the gradient has the wrong sign";
  EXPECT_THAT(Report("sign"), ContainsRegex(line + ".*lossless.*" + line));
  EXPECT_THAT(Report("hessian_sign"), HasSubstr("the Hessian has the wrong sign"));
}

TEST_F(CheckPlugin, ReportsADerivativeThatIsSlightlyOrRarelyWrong) {
  EXPECT_THAT(Report("scale"), ContainsRegex("the gradient is wrong: at margin .*, label "));
  EXPECT_THAT(Report("tail"), HasSubstr("the gradient is wrong"));
  EXPECT_THAT(Report("hessian"), ContainsRegex("the Hessian is wrong.*surrogate_hessian"));
}

TEST_F(CheckPlugin, TellsRealLossesFromTheirUsualMistakes) {
  std::map<std::string, std::string> reports;
  std::string name;
  for (const std::string& line :
       Lines(Graft("check-plugin " + ForShell(FaultyPlugin("losses.cpu.so"))).out)) {
    if (line.starts_with("objective ")) name = line.substr(line.find(' ') + 1);
    reports[name] += line + "\n";
  }
  for (const char* right : {"poisson", "huber"})
    EXPECT_THAT(reports[right], ContainsRegex("ok +training"));
  EXPECT_THAT(reports["huber"], HasSubstr("reg_alpha= also sets grow_quantile_histmaker's"));
  EXPECT_THAT(reports["unchecked"], ContainsRegex("FAILED .*from -3 to 3.*Accepts"));
  EXPECT_THAT(reports["wrong_tail"], HasSubstr("the gradient has the wrong sign"));
  EXPECT_THAT(reports["likelihood"], HasSubstr("the gradient has the wrong sign"));
  EXPECT_THAT(reports["flat"], HasSubstr("no tree splits"));
  EXPECT_THAT(reports["upside_down"], HasSubstr("it lowers the rows with higher labels"));
}

TEST_F(CheckPlugin, ReportsANaN) {
  EXPECT_THAT(Report("nan"), HasSubstr("the gradient is NaN"));
  EXPECT_THAT(Report("unwritten"), HasSubstr("not written"));
  EXPECT_THAT(Report("start"), HasSubstr("the starting score is NaN"));
}

TEST_F(CheckPlugin, ReportsACrashAnExitAndAnException) {
  setenv("ASAN_OPTIONS", "handle_segv=0", 1);
  EXPECT_THAT(Report("crash"), HasSubstr("it crashed: Segmentation fault"));
  EXPECT_THAT(Report("exit"), HasSubstr("exit(0)"));
  EXPECT_THAT(Report("throw"), HasSubstr("out of cheese"));
}

TEST_F(CheckPlugin, ReportsResultsThatChangeFromRunToRun) {
  EXPECT_THAT(Report("random"), ContainsRegex("FAILED +determinism +gradient 1 is"));
}

TEST_F(CheckPlugin, RefusesAParameterThatIsWrongOrThatNothingTakes) {
  EXPECT_THAT(Report("typo"), ContainsRegex("FAILED +configuration +fault=typo"));
  const Outcome outcome = Graft("check-plugin " + ForShell(FaultyPlugin()) + " fualt=sign");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("no parameter \"fualt\", only [fault]"));
}

TEST_F(CheckPlugin, ReportsAFileThatDoesNotLoad) {
  Write("junk.so", "junk");
  EXPECT_THAT(Graft("check-plugin junk.so").out, ContainsRegex("FAILED +ABI .*too short"));
  EXPECT_THAT(Graft("check-plugin " + ForShell(FaultyPlugin("future.so"))).out,
              HasSubstr("needs version"));
  ExpectError("check-plugin absent.so", {"absent.so", "no such file"});
  ExpectError("check-plugin", {"no plugin file"});
}

class CheckDevice : public CommandTest {
 protected:
  void TearDown() override { unsetenv("VAULT_FAULT"); }

  const std::string check_ =
      "check-device --plugin-dir " + ForShell(VaultFile().parent_path()) + " ";
};

TEST_F(CheckDevice, PassesASoundBackend) {
  const std::string report = Output(check_ + "vault:1");
  ExpectHolds(report, {"vault:1 (the second vault)", "21 checks passed."});
  EXPECT_THAT(report, Not(HasSubstr(" 0 splits")));
}

TEST_F(CheckDevice, FailsABackendThatGetsOneBitWrong) {
  setenv("VAULT_FAULT", "flip", 1);
  const Outcome outcome = Graft(check_ + "vault");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, ContainsRegex("FAILED +regression .*differs"));
}

TEST_F(CheckDevice, OutlivesABackendThatCrashes) {
  setenv("VAULT_FAULT", "crash", 1);
  const Outcome outcome = Graft(check_ + "vault");
  EXPECT_THAT(outcome.out, ContainsRegex("FAILED +sparse +it crashed: Aborted"));
  EXPECT_THAT(outcome.err, HasSubstr("21 of 21 checks failed"));
}

TEST_F(CheckDevice, SaysWhyItCannotOpenADevice) {
  ExpectError(check_ + "abacus", {"cannot open abacus", "backend.abacus.so"});
  ExpectError(check_ + "cpu eta=1", {"unexpected argument"});
}

}  // namespace
}  // namespace graft::test
