// Real files, as their authors published them.
#include <algorithm>
#include <filesystem>
#include <string>

#include "graft/model.h"
#include "support/command.h"

namespace graft::test {
namespace {

using Published = CommandTest;

TEST_F(Published, EachFileTrainsWithNoOptionButItsLabel) {
  struct Case {
    const char* file;
    std::string words;
    size_t columns;
    int64_t categorical;
    size_t rows;
  };
  const Case cases[] = {
      {"abalone/as_published.csv", "--label -1", 8, 1, 300},
      {"adult/as_published.csv", "--label 15", 14, 8, 300},
      {"adult/as_published_test.csv", "--label 15", 14, 8, 300},
      {"ames/as_published.tsv", "--label saleprice", 81, 42, 299},
      {"bank_marketing/as_published.csv", "--label y", 16, 9, 299},
      {"higgs_sample/as_published.tsv", "--label 1", 28, 0, 300},
      {"mq2008_part/as_published.svm", "objective=rank:ndcg", 47, 0, 300},
      {"wine_quality/as_published.csv", "--label quality", 11, 0, 299},
  };
  const std::filesystem::path data = SharedDirectory() / "data";
  if (!exists(data)) GTEST_SKIP() << "there is no " << data;
  for (const auto& [file, words, columns, categorical, rows] : cases) {
    SCOPED_TRACE(file);
    const std::string common = ForShell(data / file) + " --model model.json ";
    Output("train " + common + words + " --rounds 2");
    const Model model = LoadModel(folder() / "model.json");
    EXPECT_EQ(model.columns.size(), columns);
    EXPECT_EQ(std::ranges::count(model.columns, true, &Column::categorical), categorical);
    EXPECT_EQ(Lines(Output("predict " + common)).size(), rows + 1);
  }
}

}  // namespace
}  // namespace graft::test
