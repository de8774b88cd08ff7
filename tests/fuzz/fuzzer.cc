// libFuzzer's way into one target, which GRAFT_FUZZ names. fuzz.sh runs it.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "fuzz/targets.h"
#include "graft/base.h"

namespace {

const graft::test::FuzzTarget& Target() {
  const auto all = graft::test::FuzzTargets();
  const char* name = std::getenv("GRAFT_FUZZ");
  const auto found = std::ranges::find(all, std::string_view(name != nullptr ? name : ""),
                                       &graft::test::FuzzTarget::name);
  if (found == all.end()) throw std::invalid_argument("GRAFT_FUZZ names no target");
  return *found;
}

}  // namespace

// Adds the seeds to the corpus, if the last argument is its folder.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  const std::filesystem::path corpus = (*arguments)[*count - 1];
  if (!std::filesystem::is_directory(corpus)) return 0;
  for (int number = 0; const std::string& seed : Target().seeds()) {
    std::ofstream(corpus / ("seed" + std::to_string(number++)), std::ios::binary) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  static const auto run = Target().run;
  try {
    run({reinterpret_cast<const char*>(bytes), size});
  } catch (const graft::Error&) {  // NOLINT(bugprone-empty-catch): a refusal is no fault
  }
  return 0;
}
