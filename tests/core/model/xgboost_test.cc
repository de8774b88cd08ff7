// Models that XGBoost's releases wrote, and what each release predicted with them.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <string>
#include <vector>

#include "graft/dataset.h"
#include "graft/model.h"
#include "graft/scorer.h"
#include "support/errors.h"
#include "support/files.h"

namespace graft::test {
namespace {

namespace fs = std::filesystem;

class XgboostModels : public testing::Test {
 protected:
  void SetUp() override {
    if (!fs::exists(folder)) GTEST_SKIP() << folder << " is absent";
  }

  // Paths in `folder`, without their extensions.
  static std::vector<std::string> Supported() {
    std::vector<std::string> names = {"3.4.2/string_categories"};
    for (const std::string release : {"1.7.6/", "2.1.4/", "3.0.5/", "3.4.2/"}) {
      for (const char* name : {"binary", "categorical", "multiclass", "pruned", "ranking"}) {
        names.push_back(release + name);
      }
    }
    return names;
  }

  const fs::path folder = SharedDirectory() / "models";
};

TEST_F(XgboostModels, LoadWithTheirRoundsAndSurviveSaving) {
  for (const std::string& name : Supported()) {
    const Model model = LoadModel(folder / (name + ".json"));
    EXPECT_EQ(model.rounds(), 5) << name;
    EXPECT_EQ(ModelFromJson(ToJson(model)), model) << name;
  }
}

TEST_F(XgboostModels, AreRefusedByNameWhereNotSupported) {
  for (const auto& [name, cause] : {std::pair("1.7.6/dart.json", "dropout"),
                                    {"3.4.2/dart.json", "dropout"},
                                    {"2.1.4/vector_leaf.json", "vector leaves"},
                                    {"3.4.2/vector_leaf.json", "vector leaves"},
                                    {"3.4.2/int_categories.json", "integer categories"},
                                    {"3.4.2/poisson.json", "count:poisson"},
                                    {"3.4.2/aft.json", "survival:aft"},
                                    {"3.4.2/quantile.json", "reg:quantileerror"},
                                    {"3.4.2/binary.ubj", "UBJSON"}}) {
    const fs::path path = folder / name;
    EXPECT_THAT([&] { LoadModel(path); }, FailsWith(name, cause, "not supported yet"));
  }
}

}  // namespace
}  // namespace graft::test
