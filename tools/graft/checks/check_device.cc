// `graft check-device`: each case takes other paths through a backend.
#include <fmt/core.h>

#include <string>
#include <vector>

#include "checks/report.h"
#include "checks/trial.h"
#include "commands.h"
#include "console.h"
#include "graft/runtime.h"

namespace graft::command {
namespace {

struct Case {
  const char* name;
  Shape shape;
  Parameters parameters;
};

std::vector<Case> Cases() {
  return {
      {"regression", {}, {{"eval_metric", "rmse,mae"}}},
      {"few rows", {.rows = 300}, {}},
      {"many rows", {.rows = 400'000, .columns = 6}, {}},
      {"many columns", {.rows = 5000, .columns = 300}, {}},
      {"many bins", {}, {{"max_bin", "5000"}}},
      {"wide gradients", {.rows = 100'000}, {{"gradient_width", "wide"}}},
      {"deep trees", {.rows = 50'000}, {{"max_depth", "13"}}},
      {"best first", {}, {{"grow_policy", "lossguide"}, {"max_depth", "0"}, {"max_leaves", "200"}}},
      {"symmetric trees", {.categories = 10, .missing = 0.1F}, {{"grow_policy", "symmetric"}}},
      {"sampling",
       {},
       {{"subsample", "0.6"}, {"colsample_bytree", "0.8"}, {"colsample_bynode", "0.5"}}},
      {"two classes",
       {.rows = 100'000, .labels = kTwoClasses, .missing = 0.2F, .weighted = true},
       {{"objective", "binary:logistic"}, {"eval_metric", "logloss,error,auc"}}},
      {"five classes",
       {.labels = {0, 4, true}},
       {{"objective", "multi:softprob"}, {"eval_metric", "mlogloss,merror,auc"}}},
      {"categories", {.categories = 40, .missing = 0.1F}, {}},
      {"many categories", {.categories = 3000}, {}},
      {"sparse", {.columns = 1000, .missing = 0.98F, .sparse = true}, {}},
      {"sparse with zeros",
       {.columns = 200, .missing = 0.9F, .sparse = true},
       {{"absent", "zero"}}},
      {"approx",
       {.labels = kTwoClasses, .missing = 0.2F},
       {{"objective", "binary:logistic"}, {"tree_method", "approx"}}},
      {"vector leaves",
       {.categories = 40},
       {{"objective", "reg:quantileerror"},
        {"quantile_alpha", "0.1,0.5,0.9"},
        {"multi_strategy", "multi_output_tree"}}},
      {"constraints",
       {.missing = 0.1F},
       {{"monotone_constraints", "1,-1"}, {"interaction_constraints", "[[0,1,2],[2,3]]"}}},
      {"dropout",
       {},
       {{"rate_drop", "0.5"}, {"subsample", "0.3"}, {"sampling_method", "gradient_based"}}},
      {"ranking", {.labels = {0, 4, true}, .grouped = true}, {{"objective", "rank:ndcg"}}},
  };
}

std::string Compare(const Case& test, const std::string& device, Host host) {
  Parameters on_device = test.parameters;
  on_device.emplace_back("device", device);
  const Trial trial = RunTrial(test.shape, on_device, host);
  host.threads = 1;  // so that the CPU itself can be checked
  return RequireSame(trial, RunTrial(test.shape, test.parameters, host), "the CPU's");
}

}  // namespace

void CheckDevice(const Arguments& arguments) {
  const std::string& device = arguments.subject;
  Host host = arguments.host;
  host.log = [](LogLevel, std::string_view) {};
  const Verdict opened = RunIsolated([&] { return Runtime(device, host).description(); });
  if (opened.kind != Verdict::Kind::kPassed)
    throw Error(fmt::format("cannot open {}: {}", device, opened.text));
  Print(fmt::format("graft " GRAFT_VERSION " on {}\n", opened.text));
  Report report;
  for (const Case& test : Cases())
    report.Check(test.name, [&] { return Compare(test, device, host); });
  report.Finish();
}

}  // namespace graft::command
