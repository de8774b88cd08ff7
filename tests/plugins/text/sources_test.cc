// Gzip, standard input and reading in pages, for both readers.
#include <sys/resource.h>
#include <unistd.h>
#include <zlib.h>

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <tuple>
#include <variant>

#include "reader_test.h"
#include "support/command.h"
#include "support/errors.h"
#include "support/sanitizers.h"

namespace graft::test {
namespace {

using std::to_string;
using testing::HasSubstr;

// What a matrix holds, in a form that compares with ==.
auto Contents(const std::unique_ptr<DMatrix>& matrix) {
  const MatrixInfo& info = matrix->Info();
  return std::tuple(Cells(matrix), info.columns, info.entries, Cells(info.labels), info.classes,
                    Cells(info.weights), Items(info.queries));
}

int64_t StatusBytes(const std::string& field) {
  const std::string status = ReadFile("/proc/self/status");
  return std::stoll(status.substr(status.find(field) + field.size())) << 10;
}

class Sources : public ReaderTest, public testing::WithParamInterface<const char*> {
 protected:
  Sources() : ReaderTest(std::string(".") + GetParam()) {}

  bool IsCsv() const { return extension == ".csv"; }

  // In the CSV, a quoted cell holds lines that would pass for rows.
  std::string Text(int rows) const {
    std::minstd_rand random(1);
    const auto below = [&](int count) { return to_string(random() % count); };
    std::string text = IsCsv() ? "y,w,q,x,note,late\r\n" : "# a comment\n";
    for (int row = 0; row < rows; ++row) {
      if (IsCsv()) {
        text += "class" + below(3) + "," + below(9) + ",q" + below(50) + "," + below(999) + ".5,";
        text += row % 3 == 0 ? "NA" : "\"\r\na,1,q,2,b,c\r\n\"\"" + below(20) + "\"";
        text += row > rows / 2 ? ",word\r\n" : ",\r\n";
      } else {
        text += below(3) + ":" + below(9) + " qid:" + below(50) + " " + below(5) + ":" + below(999);
        text += row == rows / 2 ? " 9:1 # the widest\n\n" : "\n";
      }
    }
    return text;
  }

  std::unique_ptr<DMatrix> Open(const std::string& path) const {
    if (!IsCsv()) return ReadPath(path);
    return ReadPath(path, {{"y", Role::kLabel}, {"w", Role::kWeight}, {"q", Role::kQuery}});
  }

  // Adds a member to the file.
  std::string Gzip(const std::string& text, const std::string& name = "data.gz") const {
    std::string path = folder.path() / name;
    gzFile file = gzopen(path.c_str(), "ab1");
    gzwrite(file, text.data(), text.size());
    gzclose(file);
    return path;
  }

  // As `cat path | graft`.
  std::unique_ptr<DMatrix> OpenPiped(const std::string& path) const {
    const int kept = dup(STDIN_FILENO);
    const auto restore = [kept](FILE* pipe) {
      dup2(kept, STDIN_FILENO);
      close(kept);
      pclose(pipe);
    };
    const std::unique_ptr<FILE, decltype(restore)> pipe(
        popen(("cat " + ForShell(path)).c_str(), "r"), restore);
    dup2(fileno(pipe.get()), STDIN_FILENO);
    return Open("-");
  }

  TempDirectory cache;
};

INSTANTIATE_TEST_SUITE_P(Each, Sources, testing::Values("csv", "svm"),
                         [](const auto& each) { return each.param; });

TEST_P(Sources, GzipAndStandardInputGiveThePlainFilesResultInPagesOrNot) {
  const std::string text = Text(12'000);
  const std::string plain = folder.Write("data", text);
  Gzip(text.substr(0, 1001));
  const std::string packed = Gzip(text.substr(1001));
  const auto expected = Contents(Open(plain));
  EXPECT_EQ(std::get<0>(expected).size(), 12'000);
  for (const Paging& each : {Paging{}, Paging{.cache = cache.path(), .page_bytes = 50'000}}) {
    paging = each;
    EXPECT_TRUE(Contents(Open(packed)) == expected);
    EXPECT_TRUE(Contents(OpenPiped(plain)) == expected);
    EXPECT_TRUE(Contents(OpenPiped(packed)) == expected);
  }
  EXPECT_TRUE(std::filesystem::is_empty(cache.path()));
}

TEST_P(Sources, PagesOfAnySizeHoldTheSameNumbers) {
  const std::string path = folder.Write("data", Text(6000));
  const auto whole = Open(path);
  EXPECT_FALSE(whole->Info().streamed);
  const auto expected = Contents(whole);
  for (const int threads : {1, 3}) {
    for (const int64_t bytes : {7, 100, 4096, 40'000, 70'000}) {
      host.threads = threads;
      paging = {.page_bytes = bytes};
      const auto matrix = Open(path);
      EXPECT_TRUE(matrix->Info().streamed);
      EXPECT_GT(matrix->Info().pages, 1);
      EXPECT_TRUE(Contents(matrix) == expected) << bytes;
      EXPECT_TRUE(Contents(matrix) == expected) << bytes << ", the second time";
    }
  }
}

TEST_P(Sources, AFaultIsReportedAlikeFromAnySource) {
  const std::string text = Text(3000) + "\"1,2\n" + Text(3000);
  const std::string line = to_string(std::ranges::count(Text(3000), '\n') + 1);
  for (const int64_t bytes : {0, 500, 40'000}) {
    paging = {.page_bytes = bytes};
    EXPECT_THAT([&] { Open(folder.Write("data", text)); }, FailsWith("data:" + line + ": "));
    EXPECT_THAT([&] { OpenPiped(folder.path() / "data"); }, FailsWith("standard input:" + line));
  }
}

TEST_P(Sources, DamagedTextGivesOneResultOrOneErrorWhateverThePages) {
  using Outcome = std::variant<std::string, decltype(Contents(nullptr))>;
  const auto read = [&](const std::string& path, int64_t page_bytes) -> Outcome {
    paging = {.page_bytes = page_bytes};
    try {
      return Contents(Open(path));
    } catch (const Error& error) {
      return error.what();
    }
  };
  constexpr std::string_view kMarks = "\"\"\r\n\n,,; \t#:x1.";
  std::minstd_rand random(2);
  const std::string whole = Text(IsCsv() ? 900 : 2000);
  int refused = 0;
  constexpr int kTrials = 100;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::string text = whole;
    // The second piece of a wave starts at 16 KiB.
    const size_t near = trial % 3 == 0 ? 0 : (16 << 10) - 30;
    text.insert(near + random() % 100, 1, kMarks[random() % kMarks.size()]);
    if (trial % 4 == 0) text.resize(random() % text.size());
    const std::string path = folder.Write("data", text);
    const Outcome expected = read(path, 0);
    refused += expected.index() == 0 ? 1 : 0;
    for (const int64_t bytes : {50, 40'000}) EXPECT_TRUE(read(path, bytes) == expected) << trial;
  }
  EXPECT_GT(refused, kTrials / 10);
  EXPECT_LT(refused, kTrials * 9 / 10);
}

TEST_P(Sources, GzipThatIsCutShortOrAlteredIsRefused) {
  const std::string packed = ReadFile(Gzip(Text(5000)));
  std::string altered = packed;
  altered[packed.size() - 6] ^= 1;
  for (const Paging& each : {Paging{}, Paging{.cache = cache.path()}}) {
    paging = each;
    for (const size_t size : {size_t{5}, packed.size() / 2, packed.size() - 1}) {
      EXPECT_THAT([&] { Open(folder.Write("a.gz", packed.substr(0, size))); },
                  FailsWith("a.gz", "cut short"));
    }
    EXPECT_THAT([&] { Open(folder.Write("a.gz", altered)); }, FailsWith("a.gz", "damaged"));
  }
  EXPECT_TRUE(std::filesystem::is_empty(cache.path()));
}

TEST_P(Sources, ACacheWithNoRoomIsReportedAndLeavesNothing) {
  const std::string packed = Gzip(Text(12'000));
  paging = {.cache = cache.path()};
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{100'000, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  std::string message;
  try {
    Open(packed);
  } catch (const Error& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(message, HasSubstr("cannot write to the cache in " + cache.path().string()));
  EXPECT_TRUE(std::filesystem::is_empty(cache.path()));
}

TEST_P(Sources, AFileThatChangesBetweenPassesIsRefused) {
  std::string text = Text(100);
  const std::string path = folder.Write("data", text);
  const auto written = std::filesystem::last_write_time(path);
  paging = {.page_bytes = 1000};
  const auto matrix = Open(path);
  text[text.find('5', 100)] = '6';
  folder.Write("data", text);
  std::filesystem::last_write_time(path, written);
  EXPECT_THAT([&] { matrix->ReadPage(0); }, FailsWith(path, "the file changed"));
}

TEST_P(Sources, ALimitKeepsMostOfTheFileOutOfMemory) {
  if (kSanitized) GTEST_SKIP() << "a sanitizer's own memory is resident too";
  constexpr int64_t kLimit = 64 << 20;
  constexpr int kRows = 30'000;
  std::string row = "1";
  for (int i = 0; i < 300; ++i) row += (IsCsv() ? "," : " " + to_string(i) + ":") + "2.5";
  std::string rows;
  for (int i = 0; i < 100; ++i) rows += row + "\n";
  for (int i = 0; i < kRows; i += 100) Gzip(rows);
  ReadPath(Gzip(rows, "small.gz"));  // This loads the plugin, and starts the threads.

  paging = {.cache = cache.path(), .memory_limit = kLimit};
  std::ofstream("/proc/self/clear_refs") << "5";
  const int64_t before = StatusBytes("VmRSS:");
  const auto matrix = ReadPath(folder.path() / "data.gz");
  int64_t seen = 0;
  for (int64_t page = 0; page < matrix->Info().pages; ++page) seen += matrix->ReadPage(page).rows;
  EXPECT_EQ(seen, kRows);
  // The text, and its values, each take over half of the limit.
  EXPECT_LT(StatusBytes("VmHWM:") - before, kLimit / 8);
}

}  // namespace
}  // namespace graft::test
