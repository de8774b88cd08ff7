// The objective's block of a model file.
#include <gmock/gmock.h>

#include <string>

#include "graft/model.h"
#include "sample.h"

namespace graft::test {
namespace {

using testing::HasSubstr;

Model Trained(const std::string& objective, Link link, const Parameters& parameters = {}) {
  Model model = SampleModel();
  model.objective = objective;
  model.link = link;
  model.parameters = parameters;
  return model;
}

Parameters SettingsOf(const std::string& block) {
  const char* own = R"("name":"reg:squarederror","reg_loss_param":{"scale_pos_weight":"1"})";
  return ModelFromJson(EditedSample(own, block)).parameters;
}

TEST(ObjectiveInFile, HoldsTheSettingsOfTraining) {
  EXPECT_THAT(ToJson(Trained("reg:tweedie", Link::kExp, {{"tweedie_variance_power", "1.2"}})),
              HasSubstr(R"("tweedie_regression_param":{"tweedie_variance_power":"1.2"})"));
  EXPECT_THAT(ToJson(Trained("reg:quantileerror", Link::kSorted, {{"quantile_alpha", "0.9"}})),
              HasSubstr(R"("quantile_loss_param":{"quantile_alpha":"[0.9]"})"));
  const std::string ranker =
      ToJson(Trained("rank:map", Link::kIdentity,
                     {{"lambdarank_num_pair_per_sample", "0"}, {"lambdarank_unbiased", "true"}}));
  EXPECT_THAT(ranker, HasSubstr(R"("lambdarank_num_pair_per_sample":"4294967295")"));
  EXPECT_THAT(ranker, HasSubstr(R"("lambdarank_unbiased":"1","ndcg_exp_gain":"1"},"ti+":[])"));
}

TEST(ObjectiveInFile, GivesAnXgboostModelTheSettingsThatAreNotDefaults) {
  EXPECT_EQ(
      SettingsOf(
          R"("name":"survival:aft","aft_loss_param":{)"
          R"("aft_loss_distribution":"extreme","aft_loss_distribution_scale":"1.20000005"})"),
      (Parameters{{"aft_loss_distribution", "extreme"}, {"aft_loss_distribution_scale", "1.2"}}));
  EXPECT_EQ(SettingsOf(R"("name":"rank:ndcg","lambdarank_param":{)"
                       R"("lambdarank_num_pair_per_sample":"4294967295","ndcg_exp_gain":"0"})"),
            (Parameters{{"ndcg_exp_gain", "false"}}));
  EXPECT_EQ(SettingsOf(R"("name":"count:poisson",)"
                       R"("poisson_regression_param":{"max_delta_step":"0.699999988"})"),
            Parameters());
}

TEST(ObjectiveInFile, StandsInForAnotherWithTheSameLink) {
  for (const auto& [link, name] : {std::pair(Link::kIdentity, "reg:squarederror"),
                                   {Link::kLogistic, "binary:logistic"},
                                   {Link::kSoftmax, "multi:softprob"},
                                   {Link::kArgmax, "multi:softmax"},
                                   {Link::kExp, "count:poisson"},
                                   {Link::kStep, "binary:hinge"},
                                   {Link::kSorted, "reg:quantileerror"},
                                   {Link::kGaps, "reg:expectileerror"}}) {
    const Model model = Trained("acme:loss", link);
    const std::string json = ToJson(model);
    EXPECT_THAT(json, HasSubstr(R"("name":")" + std::string(name)));
    EXPECT_THAT(json, HasSubstr(R"("graft.objective":"acme:loss")"));
    EXPECT_EQ(ModelFromJson(json), model) << name;
  }
}

TEST(ObjectiveInFile, GivesAStandInALevelForEachOutput) {
  Model model = Trained("acme:loss", Link::kSorted, {{"quantile_alpha", "its own meaning"}});
  model.base_scores = {1, 2, 3};
  EXPECT_THAT(ToJson(model), HasSubstr(R"("quantile_alpha":"[0.25,0.5,0.75]")"));
}

}  // namespace
}  // namespace graft::test
