// The array interface, DLPack and Arrow.
#include <dlpack/dlpack.h>
#include <fmt/format.h>

#include "arrays/arrow_builder.h"
#include "arrays/fixture.h"

namespace graft::test {
namespace {

using std::nullopt;
using testing::ElementsAre;

std::string Interface(const void* data, std::string_view rest) {
  return fmt::format(R"({{"data": [{}, true], {}}})", reinterpret_cast<uintptr_t>(data), rest);
}

using ArrayInterface = ArrayTest;
GRAFT_ON_EACH_DEVICE(ArrayInterface);

TEST_P(ArrayInterface, GivesTheTypeShapeAndStrides) {
  const Array held = Put<int16_t>({1, 2, 3, 4, 5, -1});
  const auto read = [&](std::string_view rest) {
    return Cells(FromDense(Array::FromInterface(Interface(held.data, rest), device())));
  };
  EXPECT_THAT(read(R"("typestr": "<i2", "shape": [2, 3], "strides": null, "version": 3,
                      "descr": [["", "<i2"]], "stream": null, "mask": null)"),
              Are({1, 2, 3, 4, 5, -1}));
  EXPECT_THAT(read(R"("typestr": "<u2", "shape": [3, 2], "strides": [2, 6], "stream": 1)"),
              Are({1, 4, 2, 5, 3, 65535}));
  EXPECT_THAT(read(R"("typestr": ">i2", "shape": [2], "stream": 2)"), Are({256, 512}));
  EXPECT_THAT(read(R"("typestr": "|b1", "shape": [3])"), Are({1, 0, 1}));
}

TEST_P(ArrayInterface, GivesColumnsWithMasks) {
  const Array numbers = Put<double>({1, 2, 3});
  const Array bits = Put<uint8_t>({0b101});
  const std::string column = R"("typestr": "<f8", "shape": [3])";
  const std::string mask = Interface(bits.data, R"("typestr": "<t1", "shape": [3])");
  const std::array columns{
      Array::FromInterface(Interface(numbers.data, column), device()),
      Array::FromInterface(Interface(numbers.data, column + R"(, "mask": )" + mask), device())};
  EXPECT_THAT(Cells(FromColumns(columns)), Are({1, 1, 2, NAN, 3, 3}));
}

TEST(CudaArrayInterface, NamesTheStreamToWaitFor) {
  const auto stream = [](const std::string& key) {
    const std::string json = Interface(nullptr, R"("typestr": "<f4", "shape": [0])" + key);
    return Array::FromInterface(json, "cuda").stream;
  };
  EXPECT_EQ(stream(R"(, "stream": 94000000000000)"), 94'000'000'000'000U);
  EXPECT_EQ(stream(R"(, "stream": null)"), GRAFT_NO_STREAM);
  EXPECT_EQ(stream(""), GRAFT_DEFAULT_STREAM);
  EXPECT_THAT([&] { stream(R"(, "stream": 0)"); }, FailsWith("stream", "ambiguous"));
}

TEST(CudaArrayInterface, SaysWhatItCannotRead) {
  const float cell = 0;
  const auto of = [&](const std::string& rest) {
    return [&, rest] { Array::FromInterface(Interface(&cell, rest), "cuda"); };
  };
  for (const std::string type : {"<c8", "|O", "<U4", "<M8[ns]", "<f16", ""}) {
    EXPECT_THAT(of(R"("shape": [1], "typestr": ")" + type + '"'),
                FailsWith("typestr", '"' + type + '"', "convert"));
  }
  const std::string floats = R"("typestr": "<f4", )";
  EXPECT_THAT(of(floats + R"("version": 3)"), FailsWith("\"shape\" is missing"));
  EXPECT_THAT(of(floats + R"("shape": [1, 1, 1])"), FailsWith("3 dimensions"));
  EXPECT_THAT(of(floats + R"("shape": [1, 1], "strides": [4])"), FailsWith("1 strides"));
  EXPECT_THAT(of(floats + R"("shape": [4611686018427387904, 4])"), FailsWith("more memory"));
  EXPECT_THAT(of(floats + R"("shape": [1], "mask": {"typestr": "|b1"})"), FailsWith("mask", "NaN"));
}

class Dlpack : public ArrayTest {
 protected:
  // 2 x 2, from the second element on.
  DLManagedTensor* Tensor() {
    held_ = Put<int32_t>({0, 1, 2, 3, 4, 5, 6});
    const DLDeviceType type = device() == "cpu" ? kDLCPU : device() == "hip" ? kDLROCM : kDLCUDA;
    tensor_ = {
        {const_cast<void*>(held_.data), {type, 0}, 2, {kDLInt, 32, 1}, shape_.data(), nullptr, 4},
        &deleted_,
        [](DLManagedTensor* self) { ++*static_cast<int*>(self->manager_ctx); }};
    return &tensor_;
  }

  int deleted_ = 0;

 private:
  Array held_;
  std::array<int64_t, 2> shape_{2, 2};
  DLManagedTensor tensor_{};
};
GRAFT_ON_DEVICES(Dlpack, "cpu", "cuda", "hip");

TEST_P(Dlpack, IsReadWhereItLiesAndDeletedOnceAtTheEnd) {
  {
    const Dataset data = FromDense(Array::FromDlpack(Tensor()));
    EXPECT_THAT(Cells(data), Are({1, 2, 3, 4}));
    EXPECT_EQ(deleted_, 0);
  }
  EXPECT_EQ(deleted_, 1);
}

TEST_P(Dlpack, CountsStridesInElements) {
  std::array<int64_t, 2> strides{1, 3};
  DLManagedTensor* tensor = Tensor();
  tensor->dl_tensor.strides = strides.data();
  EXPECT_THAT(Cells(FromDense(Array::FromDlpack(tensor))), Are({1, 4, 2, 5}));
}

TEST_P(Dlpack, NamesItsType) {
  const auto element = [&](DLDataType type) {
    DLManagedTensor* tensor = Tensor();
    tensor->dl_tensor.dtype = type;
    return Array::FromDlpack(tensor).element;
  };
  EXPECT_EQ(element({kDLFloat, 16, 1}), Element::kFloat16);
  EXPECT_EQ(element({kDLBfloat, 16, 1}), Element::kBfloat16);
  EXPECT_EQ(element({kDLUInt, 64, 1}), Element::kUint64);
  EXPECT_EQ(element({6, 8, 1}), Element::kBool);
  EXPECT_THAT([&] { element({kDLComplex, 64, 1}); }, FailsWith("DLPack", "convert"));
  EXPECT_THAT([&] { element({kDLFloat, 32, 4}); }, FailsWith("4 x 32 bits"));
  EXPECT_EQ(deleted_, 6);
}

class Arrow : public ArrayTest {
 protected:
  Dataset Read(const ArrowNode& node) { return FromColumns(producer_.Export(node)); }

  ArrowProducer producer_;
};
GRAFT_ON_DEVICES(Arrow, "cpu");

TEST_P(Arrow, GivesNamedColumnsWithNulls) {
  const Dataset data = Read(ArrowBatch({ArrowNumbers<double>("g", {0.5, nullopt, 2}),
                                        ArrowNumbers<uint8_t>("C", {nullopt, 200, 3}),
                                        {"b", 3, {"\x03", "\x05"}},
                                        {"n", 3, {}}},
                                       {"a", "b", "c", "d"}));
  EXPECT_THAT(StringsOf(data, "feature_name"), ElementsAre("a", "b", "c", "d"));
  EXPECT_THAT(Cells(data), Are({0.5, NAN, 1, NAN, NAN, 200, 0, NAN, 2, 3, NAN, NAN}));
}

TEST_P(Arrow, HeedsTheOffsetsOfABatchAndOfItsColumns) {
  std::vector columns{ArrowNumbers<int64_t>("l", {0, 1, 2, nullopt, 4}),
                      ArrowStrings({"w", "x", "z", "y", nullopt}),
                      ArrowDictionary(ArrowNumbers<int8_t>("c", {0, 0, nullopt, 1, 0}),
                                      ArrowStrings({"o", "q", "p"})),
                      ArrowNode{"b", 5, {"", "\x08"}}};
  for (ArrowNode& column : columns) column.offset = 1, column.length = 4;
  columns[2].dictionary[0].offset = 1;
  columns[2].dictionary[0].length = 2;
  ArrowNode batch = ArrowBatch(columns, {});
  batch.offset = 1;
  batch.length = 3;
  const Dataset data = Read(batch);
  EXPECT_THAT(Cells(data), Are({2, 1, NAN, 0, NAN, 0, 0, 1, 4, NAN, 1, 0}));
  EXPECT_THAT(data.Info().columns[1].categories, ElementsAre("y", "z"));
  EXPECT_THAT(data.Info().columns[2].categories, ElementsAre("p", "q"));
}

TEST_P(Arrow, GivesTheSameCategoriesFromEachFormOfStrings) {
  const std::string big = "over twelve bytes";
  const auto inside = [](const std::string& text) {
    return BytesOf<int32_t>({static_cast<int32_t>(text.size())}) + text +
           std::string(12 - text.size(), '\0');
  };
  const std::string outside = BytesOf<int32_t>({17}) + "over" + BytesOf<int32_t>({0, 2});
  for (const ArrowNode& node :
       {ArrowStrings({big, nullopt, "a", ""}), ArrowStrings<int64_t>({big, nullopt, "a", ""}),
        ArrowDictionary(ArrowNumbers<uint16_t>("S", {0, nullopt, 3, 2}),
                        ArrowStrings({big, "unused", nullopt, "a"})),
        ArrowNode{"vu",
                  4,
                  {"\x0D", outside + inside("x") + inside("a") + inside(""), ".." + big,
                   BytesOf<int64_t>({19})}}}) {
    const Dataset data = Read(node);
    EXPECT_EQ(data.Info().columns[0], (Column{"", true, {"a", big}})) << node.format;
    EXPECT_THAT(Cells(data), Are({1, NAN, 0, NAN})) << node.format;
  }
}

TEST_P(Arrow, SpellsADictionaryOfIntegersAsAFileWould) {
  const Dataset data = Read(ArrowDictionary(ArrowNumbers<int32_t>("i", {0, 1, 2}),
                                            ArrowNumbers<int16_t>("s", {2, 10, -1})));
  EXPECT_THAT(data.Info().columns[0].categories, ElementsAre("-1", "10", "2"));
  EXPECT_THAT(Cells(data), Are({2, 1, 0}));
}

TEST_P(Arrow, IsReleasedWhenNothingReadsIt) {
  {
    const Dataset data = Read(ArrowNumbers<float>("f", {1, 2}));
    EXPECT_EQ(producer_.unreleased, 1);
  }
  EXPECT_EQ(producer_.unreleased, 0);
}

TEST_P(Arrow, NamesTheColumnThatItCannotReadAndReleasesIt) {
  const auto of = [&](const ArrowNode& column) {
    return [=, this] { Read(ArrowBatch({column}, {"when"})); };
  };
  const ArrowNode index = ArrowNumbers<int8_t>("c", {0, 1});
  EXPECT_THAT(of(ArrowNumbers<int64_t>("tsu:", {1})), FailsWith("\"when\"", "\"tsu:\"", "cast"));
  EXPECT_THAT(of(ArrowDictionary(index, ArrowStrings({"a"}))), FailsWith("\"when\"", "row 1"));
  EXPECT_THAT(of(ArrowDictionary(index, ArrowNumbers<float>("f", {1, 2}))),
              FailsWith("\"when\"", "strings or integers"));
  ArrowNode batch = ArrowBatch({index}, {"a"});
  batch.buffers = {"\x01"};
  EXPECT_THAT([&] { Read(batch); }, FailsWith("row 1 is null"));
  EXPECT_EQ(producer_.unreleased, 0);
  EXPECT_THAT([] { Array::FromArrow(nullptr, nullptr); }, FailsWith("absent"));
}

}  // namespace
}  // namespace graft::test
