#include "graft/parameters.h"

#include <array>

#include "graft/booster.h"
#include "support/errors.h"

namespace graft::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Pair;

Model Train(const Parameters& parameters, const Host& host = {}) {
  static constexpr std::array kValues{0.0F, 1.0F};
  const View<const float> values(kValues.data(), 2);
  return Booster(Dataset::Dense(values, {.labels = values}), parameters, host).Train({.rounds = 1});
}

auto Training(const Parameters& parameters) {
  return [=] { Train(parameters); };
}

TEST(Parameters, ThatNothingDeclaresAreRefusedWithTheNearestName) {
  EXPECT_THAT(Training({{"max_dept", "3"}}), FailsWith("\"max_dept\"", "mean \"max_depth\""));
  EXPECT_THAT(([] { return Scorer(Train({}), {{"devise", "cpu"}}).Width(); }),
              FailsWith("mean \"device\""));
}

TEST(Parameters, ThatOnlyAnUnusedComponentDeclaresBringAWarning) {
  std::string warning;
  const Host host{.log = [&](LogLevel, std::string_view message) { warning = message; }};
  Train({{"objective", "multi:softprob"}, {"scale_pos_weight", "2"}, {"min_child_weight", "0"}},
        host);
  EXPECT_THAT(warning, HasSubstr("\"scale_pos_weight\" has no effect"));
}

TEST(Parameters, OutOfRangeOrOfTheWrongTypeAreRefusedWithWhatIsAllowed) {
  const std::vector<std::array<std::string, 3>> mistakes{
      {"eta", "-0.1", "at least 0"},
      {"eta", "0,3", "not a finite number"},
      {"eta", "", "not a finite number"},
      {"reg_lambda", "nan", "not a finite number"},
      {"gamma", "inf", "not a finite number"},
      {"subsample", "0", "above 0"},
      {"colsample_bynode", "1.01", "at most 1"},
      {"max_depth", "2.5", "not a whole number"},
      {"max_leaves", "-1", "at least 0"},
      {"max_bin", "1", "at least 2"},
      {"max_bin", "65537", "at most 65536"},
      {"seed", "99999999999999999999", "whole number"},
      {"grow_policy", "best", "one of depthwise, lossguide, symmetric"},
      {"absent", "0", "one of missing, zero"},
      {"base_score", "1e+39", "too large"},
      {"num_class", "3", "multiclass objective"}};
  for (const auto& [name, value, allowed] : mistakes) {
    EXPECT_THAT(Training({{name, value}}), FailsWith(name, "=" + value, allowed));
  }
}

TEST(Parameters, ThatNameAComponentMustNameAKnownOne) {
  for (const char* name : {"objective", "eval_metric", "tree_method", "updater", "predictor"}) {
    EXPECT_THAT(Training({{name, "nonesuch"}}), FailsWith("\"nonesuch\"", "known: ")) << name;
  }
}

TEST(Parameters, MustSuitTheObjective) {
  EXPECT_THAT(Training({{"objective", "binary:logistic"}, {"base_score", "1"}}),
              FailsWith("base_score=1", "probability"));
  EXPECT_THAT(Training({{"base_score", "1,2"}}), FailsWith("2 values", "1 outputs"));
}

TEST(Parameters, GivenTwiceMustAgree) {
  EXPECT_THAT(Training({{"eta", "0.1"}, {"learning_rate", "0.2"}}),
              FailsWith("eta=0.1", "learning_rate=0.2", "disagree"));
  EXPECT_THAT(Train({{"eta", "0.1"}, {"learning_rate", "1e-1"}}).parameters,
              Contains(Pair("eta", "0.1")));
  EXPECT_THAT(Train({{"eval_metric", "mae"}, {"eval_metric", "rmse"}}).parameters,
              Contains(Pair("eval_metric", "mae,rmse")));
}

TEST(Parameters, LeaveNoTraceInTheModelOfTheirSpellingOrOfWhereItWasTrained) {
  EXPECT_EQ(ToJson(Train({{"max_depth", "+6.0"},
                          {"learning_rate", "3e-1"},
                          {"alpha", "-0"},
                          {"objective", "reg:squarederror"},
                          {"updater", "grow_quantile_histmaker"},
                          {"predictor", "cpu_predictor"},
                          {"device", "cpu:0"},
                          {"n_jobs", "3"}})),
            ToJson(Train({})));
}

// A CUDA plugin describes itself with no GPU.
TEST(Configuration, OfEachComponentIsTheSameTextAfterLoading) {
  const Parameters given{{"learning_rate", "0.1"}, {"max_bin", "17"}, {"scale_pos_weight", "1e-7"}};
  std::string all;
  for (const PluginFile* file : Registry::Default()->Files()) {
    for (const Component& component : file->components) {
      const std::string text = ToJson(Configure(component, given));
      const Configuration loaded = ConfigurationFromJson(text);
      EXPECT_EQ(loaded.name, component.name);
      EXPECT_EQ(std::ssize(loaded.parameters), component.parameter_count);
      EXPECT_EQ(ToJson(Configure(component, loaded.parameters)), text);
      all += text;
    }
  }
  EXPECT_THAT(all, HasSubstr(R"({"name":"binned","parameters":{"max_bin":"17"}})"));
  EXPECT_THAT(all, HasSubstr(R"("eta":"0.1")"));
}

TEST(Configuration, ThatIsDamagedIsRefused) {
  for (const char* text : {"", "[]", R"({"name":"binned"})", R"({"name":1,"parameters":{}})",
                           R"({"name":"binned","parameters":{"max_bin":17}})"}) {
    EXPECT_THAT([&] { ConfigurationFromJson(text); }, FailsWith("configuration")) << text;
  }
}

}  // namespace
}  // namespace graft::test
