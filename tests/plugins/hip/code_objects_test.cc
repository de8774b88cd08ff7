// What AMD's compiler says of each kernel. It needs no card.
#include <cstring>
#include <map>
#include <set>
#include <sstream>

#include "support/command.h"

namespace graft::test {
namespace {

// A kernel's metadata, with "card" added.
using Kernel = std::map<std::string, std::string>;

bool Holds(const Kernel& kernel, const std::string& part) {
  return kernel.at(".name").find(part) != std::string::npos;
}

class CodeObjects : public CommandTest {
 protected:
  void SetUp() override {
    for (const std::string plugin : {"backend", "objectives", "metrics"}) {
      ReadBundles(ReadFile(BuildDirectory() / "lib" / "graft" / "plugins" / (plugin + ".hip.so")));
    }
    ASSERT_FALSE(kernels_.empty());
  }

  std::vector<Kernel> kernels_;

 private:
  // Each source leaves a bundle: a count, then each code object's offset, size and target.
  void ReadBundles(std::string_view file) {
    constexpr std::string_view kMagic = "__CLANG_OFFLOAD_BUNDLE__";
    for (size_t start = file.find(kMagic); start != std::string_view::npos;
         start = file.find(kMagic, start + 1)) {
      size_t at = start + kMagic.size();
      const auto number = [&] {
        uint64_t value = 0;
        std::memcpy(&value, &file[std::exchange(at, at + sizeof value)], sizeof value);
        return value;
      };
      for (uint64_t left = number(); left > 0; --left) {
        const uint64_t offset = number();
        const uint64_t size = number();
        const uint64_t length = number();
        const std::string_view target = file.substr(std::exchange(at, at + length), length);
        if (size > 0)
          ReadNotes(file.substr(start + offset, size), target.substr(target.rfind("gfx")));
      }
    }
  }

  // In the YAML, a kernel starts with "  - " and its own keys end at column 4.
  void ReadNotes(std::string_view code, std::string_view card) {
    Write("code.o", code);
    for (const std::string& line : Lines(Shell(READELF " --notes code.o").out)) {
      if (line.starts_with("  - .")) kernels_.push_back({{"card", std::string(card)}});
      if (!line.starts_with("  - .") && !line.starts_with("    .")) continue;
      std::istringstream words(line.substr(4));
      std::string key;
      std::getline(words, key, ':') >> kernels_.back()[key];
    }
  }
};

TEST_F(CodeObjects, AreThereForEachCardAtItsWaveWidth) {
  std::set<std::string> cards;
  for (const Kernel& kernel : kernels_) {
    cards.insert(kernel.at("card"));
    EXPECT_EQ(kernel.at(".wavefront_size"), kernel.at("card").starts_with("gfx9") ? "64" : "32");
  }
  std::istringstream wanted(CARDS);
  for (std::string card; std::getline(wanted, card, ',');)
    EXPECT_THAT(cards, testing::Contains(card));
}

// Launch holds what is sized at launch to 64 KB, so the kernels that size it so may have no more.
TEST_F(CodeObjects, KeepSharedMemoryWithin64Kb) {
  for (const Kernel& kernel : kernels_) {
    const bool sized_at_launch = Holds(kernel, "SumByteTile") || Holds(kernel, "SumThroughCache") ||
                                 Holds(kernel, "TileKernel") || Holds(kernel, "FindLeaves") ||
                                 Holds(kernel, "GroveJob");
    EXPECT_LE(std::stoi(kernel.at(".group_segment_fixed_size")), sized_at_launch ? 0 : 64 << 10)
        << kernel.at(".name");
  }
}

// The search is held to this under plain rules. Otherwise it keeps some scalars in vector lanes.
TEST_F(CodeObjects, SpillNothingInTheHotKernels) {
  for (const std::string hot :
       {"SumBand", "DivideBlock", "SearchUnitsILb1", "6Choose", "FindLeaves", "TileKernel",
        "LaneKernel", "Differentiate", "5Store"}) {
    int found = 0;
    for (const Kernel& kernel : kernels_) {
      if (!Holds(kernel, hot)) continue;
      ++found;
      for (const char* key :
           {".vgpr_spill_count", ".sgpr_spill_count", ".private_segment_fixed_size"}) {
        EXPECT_EQ(kernel.at(key), "0")
            << key << " of " << kernel.at(".name") << " on " << kernel.at("card");
      }
    }
    EXPECT_GT(found, 0) << hot;
  }
}

}  // namespace
}  // namespace graft::test
