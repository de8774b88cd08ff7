// XGBoost's way to name data.
#include "graft/binary.h"
#include "paged/support.h"
#include "support/errors.h"
#include "support/files.h"

namespace graft::test {
namespace {

using testing::ElementsAre;

class Uri : public testing::Test {
 protected:
  static Dataset Read(const std::string& uri, std::string_view format = {}) {
    return Dataset::Read({.path = uri}, format);
  }
  std::string Libsvm(const std::string& name) const {
    return folder_.Write(name, "7 1:2\n8 1:3\n");
  }

  TempDirectory folder_;
};

TEST_F(Uri, NamesTheFormatAndTheCache) {
  const std::string path = Libsvm("train.txt");
  const std::string cache = folder_.path() / "train.cache";
  const Dataset plain = Read(path + "?format=libsvm");
  EXPECT_THAT(Items(plain.Info().labels), ElementsAre(7, 8));
  EXPECT_EQ(plain.name(), path);
  EXPECT_FALSE(plain.paging().on());

  const Dataset paged =
      Dataset::Read({.path = path + "?format=libsvm#" + cache, .paging = {.page_bytes = 4096}});
  EXPECT_TRUE(SameData(paged, plain));
  EXPECT_EQ(paged.paging().cache, cache);
  EXPECT_EQ(paged.paging().page_bytes, 4096);

  Save(plain, path + ".GRAFT");
  EXPECT_TRUE(Read(path + ".GRAFT#" + cache).Info().streamed);
  EXPECT_TRUE(SameData(Read(path + ".GRAFT?format=binary", "graft"), plain));
}

TEST_F(Uri, GivesItsOtherKeysToTheReader) {
  const std::string path = Libsvm("train.svm");
  EXPECT_EQ(Read(path).Info().columns.size(), 2);
  EXPECT_EQ(Read(path + "?index_base=1&format=libsvm&").Info().columns.size(), 1);
  EXPECT_THAT(([&] { Dataset::Read({.path = path + "?index_base=1"}, {}, {{"index_base", "0"}}); }),
              FailsWith("disagree"));
}

TEST_F(Uri, CountsTheColumnsOfLabelsAndWeightsFromZero) {
  const std::string path = folder_.Write("train.txt", "7,1,0.5\n8,2,2\n");
  const Dataset data = Read(path + "?format=csv&label_column=0&weight_column=2");
  EXPECT_THAT(Items(data.Info().labels), ElementsAre(7, 8));
  EXPECT_THAT(Items(data.Info().weights), ElementsAre(0.5, 2));
  EXPECT_THAT(Features(data), ElementsAre(1, 2));
}

TEST_F(Uri, FindsTheFormatOfAGzippedFileByTheExtensionBeforeThat) {
  EXPECT_THAT(Items(Read(Libsvm("train.svm.GZ")).Info().labels), ElementsAre(7, 8));
}

TEST_F(Uri, IsAFilesNameWhereThereIsSuchAFile) {
  folder_.Write("run", "another file");
  for (const char* name : {"run#2.svm", "run?format=csv#1.svm", "why?.svm"}) {
    const std::string path = Libsvm(name);
    EXPECT_FALSE(Read(path).paging().on());
    const Dataset data = Read(path + "?format=libsvm#" + folder_.path().string());
    EXPECT_EQ(data.name(), path);
    EXPECT_EQ(data.paging().cache, folder_.path());
  }
}

TEST_F(Uri, ThatIsMistakenSaysHow) {
  const std::string path = Libsvm("train.svm");
  const auto reading = [&](const std::string& suffix, const char* format = "") {
    return [=] { Read(path + suffix, format); };
  };
  EXPECT_THAT(reading("?index_bas=1"), FailsWith(path, "no parameter", "\"index_base\"?"));
  EXPECT_THAT(reading("?libsvm"), FailsWith("\"libsvm\" has no value"));
  EXPECT_THAT(reading("?format=svn"), FailsWith("svn", "libsvm"));
  EXPECT_THAT(reading("?format=libsvm", "csv"), FailsWith("csv and libsvm disagree"));
  EXPECT_THAT(reading("#cache?format=libsvm"), FailsWith("the cache comes last"));
  EXPECT_THAT(reading("?label_column=y"), FailsWith("label_column=y", "position"));
  EXPECT_THAT(reading("x?format=libsvm#cache"), FailsWith(path + "x: ", "No such file"));
  EXPECT_THAT(reading("x#2"), FailsWith(path + "x#2: ", "No such file"));
}

}  // namespace
}  // namespace graft::test
