#include "hip/cards.h"

#include "support/errors.h"
#include "support/files.h"

namespace graft::test {
namespace {

TEST(AmdCards, WithNoCodeAreRefusedBeforeHipCanAbort) {
  const TempDirectory nodes;
  const auto add = [&](const std::string& node, const std::string& version) {
    std::filesystem::create_directory(nodes.path() / node);
    nodes.Write(node + "/properties",
                "simd_count 4\ngfx_target_version " + version + "\nvendor_id 4098\n");
  };
  const auto check = [&] { hip::RequireCodeForEachCard("gfx90a:xnack-,gfx1030", nodes.path()); };
  EXPECT_NO_THROW(hip::RequireCodeForEachCard("gfx90a", nodes.path() / "absent"));
  add("0", "0");
  add("1", "90010");
  add("2", "100300");
  EXPECT_NO_THROW(check());
  add("3", "90012");
  EXPECT_THAT(check, FailsWith("gfx90c", "ROCR_VISIBLE_DEVICES"));
  setenv("ROCR_VISIBLE_DEVICES", "0,1", 1);
  EXPECT_NO_THROW(check());
  unsetenv("ROCR_VISIBLE_DEVICES");
}

}  // namespace
}  // namespace graft::test
