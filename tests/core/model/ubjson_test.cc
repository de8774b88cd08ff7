#include <gmock/gmock.h>

#include <string>

#include "graft/model.h"
#include "sample.h"
#include "support/errors.h"

namespace graft::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

// The sample's file with one more member at the top, which a reader has no use for.
std::string WithExtra(const std::string& value) {
  return "{i\1x" + value + ToUbjson(SampleModel()).substr(1);
}

TEST(Ubjson, HoldsWhatJsonDoes) {
  Model model = VectorModel();
  model.columns[0].name = "größe\0\""s;
  model.parameters = {{"seed", "3"}};
  model.trees[1].threshold[0] = -1e-42F;
  EXPECT_EQ(ModelFromJson(ToUbjson(model)), model);
}

TEST(Ubjson, PacksEachOfATreesArraysInItsOwnTypeWithLongLengths) {
  const std::string bytes = ToUbjson(SampleModel());
  const std::string length = "L\0\0\0\0\0\0\0"s;
  EXPECT_THAT(bytes, testing::StartsWith("{" + length + "\7learner{"));
  EXPECT_THAT(bytes, HasSubstr("default_left[$U#" + length + "\5\1\0\0\0\0L"s));
  EXPECT_THAT(bytes, HasSubstr("left_children[$l#" + length + "\5\0\0\0\1\xFF\xFF\xFF\xFF"s));
  EXPECT_THAT(bytes, HasSubstr("split_conditions[$d#" + length + "\5\x3F\0\0\0\xBF\x80\0\0"s));
}

TEST(Ubjson, ReadsTheFormsThatOtherWritersUse) {
  for (const std::string& value :
       {"[TFZ]"s, "[#U\2i\1I\1\1"s, "{#i\1i\1aD12345678"s, "{$i#i\1i\1a\7"s, "[$S#i\2i\1ai\0"s}) {
    EXPECT_EQ(ModelFromJson(WithExtra(value)), SampleModel()) << value;
  }
}

TEST(Ubjson, FailsWhenCutAnywhere) {
  const std::string bytes = ToUbjson(SampleModel());
  for (size_t size = 2; size < bytes.size(); ++size) {
    ASSERT_THAT([&] { ModelFromJson(bytes.substr(0, size)); }, FailsWith("UBJSON stops short"));
  }
}

TEST(Ubjson, FailsOnLengthsAndTypesThatCannotBe) {
  for (const auto& [value, cause] : {std::pair("[$d#l\x7F\xFF\xFF\xFF"s, "stops short"),
                                     {"Sl\x7F\xFF\xFF\xFF", "stops short"},
                                     {"[#L\x7F\0\0\0\0\0\0\0"s, "a length of"},
                                     {"Si\xFF", "a length of -1"},
                                     {"[$Z#l\x7F\xFF\xFF\xFF", "only numbers and strings"},
                                     {"Si\1\xF0", "not UTF-8"},
                                     {"?", "at byte 5: '?' is not a type"}}) {
    const std::string bytes = WithExtra(value);
    EXPECT_THAT([&] { ModelFromJson(bytes); }, FailsWith(cause));
  }
  EXPECT_THAT([] { ModelFromJson(ToUbjson(SampleModel()) + "}"); }, FailsWith("more follows"));
}

TEST(Ubjson, MayNestUpToTheLimit) {
  const auto nested = [](int depth) {
    return WithExtra(std::string(depth - 1, '[') + std::string(depth - 1, ']'));
  };
  EXPECT_EQ(ModelFromJson(nested(64)), SampleModel());
  EXPECT_THAT([&] { ModelFromJson(nested(65)); }, FailsWith("nested past the limit of 64"));
}

}  // namespace
}  // namespace graft::test
