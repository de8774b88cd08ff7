// The fixture of the tests that hold a backend against the plain trainer.
#pragma once

#include <hwy/targets.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "training/training.h"

namespace graft::test {

inline constexpr Form kCsr{Layout::kCsrWithoutMissing};
inline constexpr Form kCsrOfNonzeros{Layout::kCsrWithoutZeros};
inline const std::string kSampled =
    "subsample=0.6 colsample_bytree=0.8 colsample_bylevel=0.8 colsample_bynode=0.8 ";

class OnlyTarget {
 public:
  explicit OnlyTarget(int64_t target) { hwy::SetSupportedTargetsForTest(target); }
  ~OnlyTarget() { hwy::SetSupportedTargetsForTest(0); }
};

struct Trial {
  std::vector<Form> forms = {{}};
  int64_t rounds = 3;
  int32_t least_nodes = 7;  // in the first tree, so that a case cannot pass by growing nothing
};

class OracleTest : public TrainingTest {
 protected:
  // At both gradient widths, unless the settings name one. Returns the last of the results.
  oracle::Result Check(const Table& table, const std::string& settings, const Trial& trial = {}) {
    if (settings.find("gradient_width") == std::string::npos) {
      Check(table, settings + " gradient_width=wide", trial);
      return Check(table, settings + " gradient_width=narrow", trial);
    }
    SCOPED_TRACE(testing::Message()
                 << table.rows() << " x " << table.features.size() << ", " << settings);
    oracle::Result plain = oracle::Train(table, Parse(settings), trial.rounds);
    EXPECT_GE(plain.trees[0].nodes(), trial.least_nodes);

    const Model expected = AsModel(plain, table, settings);
    for (const Form form : trial.forms) {
      SCOPED_TRACE(testing::Message()
                   << "layout " << static_cast<int>(form.layout) << ", pages " << form.pages);
      const Dataset source = ToDataset(table, form);
      OnEachProcessor([&] {
        const Dataset unbinned(source.matrix());
        Booster booster(unbinned, On(settings), host_);
        ASSERT_TRUE(SameFile(booster.Train({.rounds = trial.rounds}), expected));
        ASSERT_TRUE(SameBits(booster.Margins(), plain.margins));
      });
    }
    return plain;
  }

 private:
  void OnEachProcessor(const std::function<void()>& run) {
    if (device() != "cpu") return run();
    for (const int threads : {1, 7, 2}) {
      SCOPED_TRACE(testing::Message() << threads << " threads");
      host_.threads = threads;
      ASSERT_NO_FATAL_FAILURE(run());
    }
    const std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
    for (const int64_t target : std::span(targets).subspan(1)) {  // the runs above had the first
      SCOPED_TRACE(hwy::TargetName(target));
      const OnlyTarget only(target);
      ASSERT_NO_FATAL_FAILURE(run());
    }
  }
};

}  // namespace graft::test
