// A host's own classes, callbacks, cancelling, errors and threads.
#include <thread>

#include "graft/sdk/plugin.h"
#include "graft/sdk/row_metric.h"
#include "graft/sdk/row_objective.h"
#include "support/errors.h"
#include "support/files.h"
#include "training/training.h"

namespace graft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Shifted : RowLoss {
  double shift = 0;
  void Declare(Declarations& declare) { declare(shift, "shift", "Is added to each label."); }
  Derivatives operator()(float margin, float label) const {
    return {margin - label - static_cast<float>(shift), 1};
  }
};

struct Bias : RowScore {
  double operator()(float predicted, float label) const { return predicted - label; }
};

struct Picky : Shifted {
  static bool Accepts(float label) { return label < 4; }
  static constexpr const char* kAccepted = "below 4";
};

struct Logit : Shifted {
  static constexpr ObjectiveTraits kTraits{Link::kLogistic, Labels::kBinary};
  static float StartScore(float /*mean_label*/) { return -0.5F; }
};

// It never looks at the gradients.
struct Idle : TreeUpdater {
  static constexpr const char* kInput = "";
  explicit Idle(Context /*context*/) {}
  std::vector<Tree> Update(const Round& /*round*/) override { return {}; }
};

class Control : public TrainingTest {
 protected:
  Control() {
    host_.registry = std::make_shared<Registry>();
    host_.registry->Load(VaultFile());
    host_.registry->Load(FaultyPlugin());
    host_.registry->Add(MakeComponent<RowObjective<Shifted>>({.name = "shifted"}));
    host_.registry->Add(MakeComponent<RowMetric<Bias>>({.name = "bias"}));
  }

  const Table pair_{{{1, 2}}, {{3, 5}}, {1, 3}};
};
GRAFT_ON_EACH_DEVICE(Control);

TEST_P(Control, RegistersClassesWithNoSharedObject) {
  const Model model = Train(pair_, kFit + "objective=shifted shift=10");
  EXPECT_THAT(Predict(model, pair_), AreNear({13, 15}));
  EXPECT_EQ(Scorer(model, On("eval_metric=bias"), host_).Evaluate(ToDataset(pair_))[0].value, 10);
  EXPECT_THAT([&] { Booster(ToDataset(pair_), On("objective=shifted")); },
              FailsWith("no objective"));
}

TEST_P(Control, ServesSuchAModelWithoutItsObjective) {
  const std::string file = ToJson(Train(pair_, kFit + "objective=shifted shift=10"));
  EXPECT_THAT(file, HasSubstr(R"("objective":{"name":"reg:squarederror")"));
  const Scorer scorer(ModelFromJson(file), On(""));
  EXPECT_THAT(scorer.Predict(ToDataset(pair_)), AreNear({13, 15}));
  EXPECT_EQ(scorer.Evaluate(ToDataset(pair_))[0].value, 10);
}

TEST_P(Control, IsToldOnceOfEachComponentThatRunsOnTheHost) {
  std::vector<std::string> warnings;
  host_.log = [&](LogLevel, std::string_view text) { warnings.emplace_back(text); };
  const Dataset data = ToDataset(Generate({.targets = 2, .weighted = true}));
  const auto train = [&](const std::string& on) {
    Booster booster(data, Parse("objective=shifted eval_metric=bias device=" + on), host_);
    booster.AddValidation("valid", data);
    return booster.Train({.rounds = 4, .score_training = true});
  };
  EXPECT_TRUE(SameFile(train(device()), train("cpu")));
  if (device() == "cpu") {
    EXPECT_THAT(warnings, testing::IsEmpty());
  } else {
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("objective shifted is not built for " + device()),
                                      HasSubstr("metric bias is not built for " + device())));
  }
}

TEST_P(Control, GetsAnErrorThatNamesAFailingPluginAndGoesOn) {
  const auto train = [&](const std::string& fault) {
    return [=, this] { Train(pair_, "objective=faulty fault=" + fault); };
  };
  EXPECT_THAT(train("throw"), FailsWith("out of cheese [faulty.cpu.so]"));
  EXPECT_THAT(train("throw_int"), FailsWith("unknown type [faulty.cpu.so]"));
  EXPECT_THAT(train("nan"), FailsWith("objective faulty", "row 1", "nan", "[faulty.cpu.so]"));
  EXPECT_THAT(train("start"), FailsWith("objective faulty", "starting score", "[faulty.cpu.so]"));
  EXPECT_THAT(Fit(pair_, "objective=faulty"), AreNear({3, 5}));
}

TEST_P(Control, GetsThatErrorUnderAnyUpdater) {
  host_.registry->Add(MakeComponent<Idle>({.name = "idle", .device = ""}));
  EXPECT_THAT([&] { Train(pair_, "objective=faulty fault=nan updater=idle"); },
              FailsWith("objective faulty", "not finite"));
}

TEST_P(Control, IsToldOfALabelOrAStartingScoreThatALossCannotHave) {
  host_.registry->Add(MakeComponent<RowObjective<Logit>>({.name = "logit"}));
  host_.registry->Add(MakeComponent<RowObjective<Picky>>({.name = "picky"}));
  EXPECT_THAT([&] { Train(pair_, "objective=picky"); }, FailsWith("row 1 is 5", "below 4"));
  EXPECT_THAT([&] { Train(pair_, "objective=logit"); }, FailsWith("-0.5", "a probability [logit]"));
}

TEST_P(Control, CancelsFromAnotherThreadAndMayThenGoOn) {
  const Dataset data = ToDataset(Grid());
  Booster booster(data, On(""), host_);
  const std::stop_source source;
  const auto cancel = [&](int64_t rounds, auto) {
    if (rounds == 3) std::jthread([&] { std::stop_source(source).request_stop(); }).join();
  };
  EXPECT_TRUE(
      SameFile(booster.Train({.rounds = 1000, .on_round = cancel, .stop = source.get_token()}),
               Train(data, "", 3)));
  EXPECT_TRUE(SameFile(booster.Train({.rounds = 5}), Train(data, "", 5)));
}

TEST_P(Control, KeepsItsRoundsWhenACallbackThrows) {
  const Dataset data = ToDataset(Grid());
  Booster booster(data, On(""), host_);
  EXPECT_THROW(booster.Train({.on_round = [](int64_t, auto) { throw std::range_error("enough"); }}),
               std::range_error);
  EXPECT_TRUE(SameFile(booster.Train({.rounds = 2}), Train(data, "", 2)));
}

}  // namespace
}  // namespace graft::test
