// Dense arrays, and columns.
#include <cfloat>
#include <limits>
#include <numeric>

#include "arrays/fixture.h"
#include "vault/vault.h"

namespace graft::test {
namespace {

using testing::ElementsAre;

template <class T>
using Limits = std::numeric_limits<T>;

Array As(Element element, Array array) {
  array.element = element;
  return array;
}

template <class T>
std::vector<T> Counting(int64_t count) {
  std::vector<T> numbers(count);
  std::iota(numbers.begin(), numbers.end(), T{0});
  return numbers;
}

class DenseArrays : public ArrayTest {
 protected:
  Floats Read(const Array& array, long double missing = NAN) {
    return Cells(FromDense(array, {.missing = missing}));
  }

  template <class... T>
  void ExpectExtremes() {
    for (const auto& [array, expected] :
         {std::pair(Put<T>({Limits<T>::lowest(), 1, Limits<T>::max()}),
                    Floats{static_cast<float>(Limits<T>::lowest()), 1,
                           static_cast<float>(Limits<T>::max())})...}) {
      EXPECT_EQ(Read(array), expected) << static_cast<int>(array.element);
    }
  }

  // The least value of each cell's bin, and the number of entries.
  std::pair<Floats, int64_t> Bin(const Dataset& data, const std::string& max_bin = "256") {
    const Dataset binned(
        runtime().MakeMatrix("binned", {.source = data.matrix().get()}, {{"max_bin", max_bin}}));
    return {Cells(binned), binned.Info().entries};
  }
};
GRAFT_ON_EACH_DEVICE(DenseArrays);

TEST_P(DenseArrays, MayBeOfAnyType) {
  ExpectExtremes<int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t, float>();
  EXPECT_THAT(Read(Put<double>({0.1, -1e300, NAN, 0x1p-149})),
              Are({0.1F, -INFINITY, NAN, 0x1p-149F}));
  EXPECT_THAT(Read(As(Element::kBool, Put<uint8_t>({0, 1, 255}))), Are({0, 1, 1}));
  EXPECT_THAT(
      Read(As(Element::kFloat16, Put<uint16_t>({0x3C00, 0xC100, 0x7BFF, 1, 0xFC00, 0x7E00}))),
      Are({1, -2.5, 65504, 0x1p-24, -INFINITY, NAN}));
  EXPECT_THAT(Read(As(Element::kBfloat16, Put<uint16_t>({0x3F80, 0xC020, 0x7FC0}))),
              Are({1, -2.5, NAN}));
}

TEST_P(DenseArrays, MayHaveAnyStrides) {
  for (const Array& array : {Put(Counting<float>(6), 3), Put(Counting<int16_t>(6), 3)}) {
    EXPECT_THAT(Read(array), Are({0, 1, 2, 3, 4, 5}));
    EXPECT_THAT(Read(Transposed(array)), Are({0, 3, 1, 4, 2, 5}));
    EXPECT_THAT(Read(Reversed(array)), Are({3, 4, 5, 0, 1, 2}));
    EXPECT_THAT(Read(Transposed(Reversed(Transposed(array)))), Are({2, 1, 0, 5, 4, 3}));
    EXPECT_THAT(Read(ColumnOf(array, 1)), Are({1, 4}));
    Array broadcast = array;
    broadcast.row_stride = 0;
    EXPECT_THAT(Read(broadcast), Are({0, 1, 2, 0, 1, 2}));
  }
}

TEST_P(DenseArrays, MayBeUnalignedOrBigEndian) {
  // Records of five bytes: a tag, then 1 and -2.5.
  Array field = ColumnOf(Put<uint8_t>({9, 0, 0, 0x80, 0x3F, 9, 0, 0, 0x20, 0xC0}, 5), 1);
  EXPECT_THAT(Read(As(Element::kFloat32, field)), Are({1, -2.5}));
  Array big = Put<uint32_t>({0x0000803F, 0x000020C0});
  big.big_endian = true;
  EXPECT_THAT(Read(As(Element::kFloat32, big)), Are({1, -2.5}));
}

TEST_P(DenseArrays, GiveTheSameCellsInPagesOfAnySize) {
  for (const int64_t columns : {3, 700}) {
    const Array array = Put(Counting<double>(2100), columns);
    for (const int64_t page_bytes : {1, 3000, 1 << 20}) {
      const Dataset data = FromDense(array, {.page_bytes = page_bytes});
      EXPECT_EQ(data.Info().pages > 1, page_bytes < 8400);
      EXPECT_EQ(Cells(data), Counting<float>(2100));
    }
  }
}

TEST_P(DenseArrays, TakeAnyValueAsMissing) {
  EXPECT_THAT(Read(Put<float>({-999, 1, NAN}), -999), Are({NAN, 1, NAN}));
  EXPECT_THAT(Read(Put<float>({0, -0.0F, 1}), 0), Are({NAN, NAN, 1}));
  EXPECT_THAT(Read(Put<float>({INFINITY, -INFINITY}), INFINITY), Are({NAN, -INFINITY}));
  EXPECT_THAT(Read(Put<int8_t>({-1, 1}), -1), Are({NAN, 1}));
  // As a cell that was assigned the value would hold it.
  EXPECT_THAT(Read(Put<float>({0.1F, 0.2F}), 0.1), Are({NAN, 0.2F}));
  EXPECT_THAT(Read(As(Element::kFloat16, Put<uint16_t>({0x2E66, 0x3C00})), 0.1), Are({NAN, 1}));
}

TEST_P(DenseArrays, KeepTheNeighboursOfTheMissingValue) {
  EXPECT_THAT(Read(Put<double>({-999, -999.0000001}), -999), Are({NAN, -999}));
  EXPECT_THAT(Read(Put<int64_t>({Limits<int64_t>::min(), Limits<int64_t>::min() + 1}),
                   Limits<int64_t>::min()),
              Are({NAN, -0x1p63}));
  EXPECT_THAT(Read(Put<uint64_t>({~0ULL, ~0ULL - 1}), ~0ULL), Are({NAN, 0x1p64}));
  // No element of these types equals these values.
  EXPECT_THAT(Read(Put<uint64_t>({~0ULL}), -1), Are({0x1p64}));
  EXPECT_THAT(Read(Put<uint8_t>({0, 255}), 256), Are({0, 255}));
  EXPECT_THAT(Read(Put<int32_t>({0, 1}), 0.5), Are({0, 1}));
  EXPECT_THAT(Read(Put<float>({INFINITY, FLT_MAX}), 1e300), Are({INFINITY, FLT_MAX}));
  EXPECT_THAT(Read(Put<float>({0}), 1e-300), Are({0}));
}

TEST_P(DenseArrays, OfFloatsAreReadInPlaceUnlessCopied) {
  const Array array = Put<float>({1, 2});
  const Model model = Train(With(FromDense(array), {{"label", Put<int>({5, 7})}}), kFit);
  const Dataset lent = FromDense(array);
  const Dataset copied = FromDense(array, {.copy = true});
  EXPECT_EQ(lent.matrix()->ReadPage(0).values.data, array.data);
  context().Copy(static_cast<float*>(const_cast<void*>(array.data)), Floats{2, 1}.data(), 2);
  context().Wait();
  EXPECT_THAT(Score(model, lent), AreNear({7, 5}));
  EXPECT_THAT(Score(model, copied), AreNear({5, 7}));
}

TEST_P(DenseArrays, AreHeldForAsLongAsTheyAreRead) {
  for (const bool copy : {false, true}) {
    Array array = Put<float>({1, 2});
    const std::weak_ptr owner = array.owner;
    {
      const Dataset data = With(FromDense(std::exchange(array, {}), {.copy = copy}), {});
      EXPECT_EQ(owner.expired(), copy);
      EXPECT_THAT(Cells(data), Are({1, 2}));
    }
    EXPECT_TRUE(owner.expired());
  }
}

TEST_P(DenseArrays, AreBinnedWhereTheyLie) {
  EXPECT_THAT(Bin(FromDense(Put<float>({1, 60, 2, 50, 3, 40, 4, 30, 5, 20, 6, 10}, 2)), "3").first,
              Are({-FLT_MAX, 50, -FLT_MAX, 50, 3, 30, 3, 30, 5, -FLT_MAX, 5, -FLT_MAX}));
}

TEST_P(DenseArrays, HaveAnEntryForEachCellThatIsPresent) {
  std::vector<double> values = Counting<double>(20);
  EXPECT_EQ(Bin(FromDense(Put(values, 2))).second, 20);
  values[1] = values[6] = NAN;
  const auto [cells, entries] = Bin(FromDense(Put(values, 2), {.missing = 19}));
  EXPECT_EQ(entries, 17);
  for (int at = 0; at < 20; ++at) EXPECT_EQ(IsMissing(cells[at]), at == 1 || at == 6 || at == 19);
}

TEST_P(DenseArrays, MayBeColumnsOfDifferentTypes) {
  const std::vector columns{Put<double>({0.5, NAN, 0.25}), Put<uint32_t>({7, 4'000'000'000, 9})};
  const Dataset one = FromDense(Put<float>({0.5, 7, NAN, 4e9, 0.25, 9}, 2));
  EXPECT_THAT(Cells(FromColumns(columns)), Are(Cells(one)));
  EXPECT_THAT(Bin(FromColumns(columns)).first, Are(Bin(one).first));
}

TEST_P(DenseArrays, MayHaveMasksAndBits) {
  const std::array<uint8_t, 2> mask{0b1011'1111, 0b1};
  const std::array<uint8_t, 2> bits{0b0110'0000, 0b1};
  const std::array<int16_t, 4> numbers{1, 2, 3, 4};
  Array masked = Array::Of(numbers.data(), 4);
  masked.validity = mask.data();
  masked.first_bit = 5;
  Array flags = As(Element::kBit, masked);
  flags.data = bits.data();
  for (const int64_t page_bytes : {0, 8}) {
    EXPECT_THAT(
        Cells(FromColumns(std::vector{Upload(masked), Upload(flags)}, {.page_bytes = page_bytes})),
        Are({1, 1, NAN, NAN, 3, 0, 4, 1}));
  }
}

TEST_P(DenseArrays, NumberTheWordsThatOccurInByteOrder) {
  const Array indices = Put<int8_t>({0, 3, -1, 2, 4, 5, 0});
  // The missing value is a number, and no index.
  const Dataset data =
      FromDense(WithWords(indices, {"é", "unused", "b", "Z", "", "b"}), {.missing = 0});
  EXPECT_EQ(data.Info().columns[0], (Column{"", true, {"Z", "b", "é"}}));
  EXPECT_THAT(Cells(data), Are({2, 0, NAN, 1, NAN, 1, 2}));
  EXPECT_THAT(Cells(FromDense(WithWords(Put<int8_t>({-1}), {}))), Are({NAN}));
  EXPECT_THAT([&] { FromDense(WithWords(indices, {"a", "b", "c", "d"})); },
              FailsWith("column 0", "row 4", "4 entries"));
  EXPECT_THAT([&] { FromDense(WithWords(Put<int>({0}), {"caf\xE9"})); }, FailsWith("UTF-8"));
}

TEST_P(DenseArrays, GiveWordsTheCodesThatTheCallerHas) {
  const Dataset data = FromDense(WithWords(Put<int>({0, 1, 2}), {"new", "a", "c"}),
                                 {.columns = {{"x", true, {"c", "b", "a"}}}});
  EXPECT_THAT(data.Info().columns[0].categories, ElementsAre("c", "b", "a", "new"));
  EXPECT_THAT(Cells(data), Are({3, 2, 0}));
}

TEST_P(DenseArrays, MustBeAsWideAsTheModel) {
  const Model model = Train(Grid(), "");
  EXPECT_THAT([&] { Score(model, Blank(2, 4)); }, FailsWith("4 columns", "model has 3"));
  EXPECT_THAT([&] { Score(model, Blank(2, 2)); }, FailsWith("2 columns", "model has 3"));
}

TEST_P(DenseArrays, MayHaveNoRows) {
  EXPECT_THAT(Score(Train(Grid(), ""), FromDense(Put<double>({}, 3))), testing::IsEmpty());
}

TEST_P(DenseArrays, AreRefusedIfTheyMakeNoTable) {
  Array named = Put<float>({1, 2});
  named.name = "age";
  const auto of = [](const std::vector<Array>& columns) { return [=] { FromColumns(columns); }; };
  EXPECT_THAT(of({}), FailsWith("no columns"));
  EXPECT_THAT(of({Put<float>({1, 2, 3}), named}), FailsWith("\"age\" is 2 x 1", "3 x 1"));
  EXPECT_THAT(of({named, named}), FailsWith("two columns", "\"age\""));
  EXPECT_THAT(of({Array::Of<float>(nullptr, 2)}), FailsWith("null"));
  EXPECT_THAT(of({Array::Of<float>(nullptr, -1)}), FailsWith("-1 x 1"));
  EXPECT_THAT([&] { FromDense(named, {.columns = {{"a"}, {"b"}}}); },
              FailsWith("2 columns are described", "has 1"));
}

using GpuArrays = ArrayTest;
GRAFT_ON_EACH_GPU(GpuArrays);

TEST_P(GpuArrays, AreFoundByTheirAddress) {
  Array array = Put<int>({1, 2});
  array.kind = "gpu";
  EXPECT_THAT(Cells(FromDense(array)), Are({1, 2}));
  const Floats on_host{1, 2};
  array.data = on_host.data();
  EXPECT_THAT([&] { FromDense(array); }, FailsWith("none holds the address"));
  EXPECT_THAT([&] { FromColumns(std::vector{Put(on_host), Array::Of(on_host.data(), 2)}); },
              FailsWith("on " + device() + ":0", "on cpu"));
}

TEST_P(GpuArrays, AreReadOnlyOnceTheirStreamHasFilledThem) {
  const Array array = Put<int>({0, 0});
  const Array filled = Put<int>({1, 2});
  // A GPU takes far longer over these copies than Graft does to get ready.
  const Buffer<char> from(context(), device() == "vault" ? 1 : 1 << 30);
  const Buffer<char> to(context(), from.size());
  for (int copy = 0; copy < 300; ++copy) context().Copy(to.data(), from.data(), from.size());
  context().Copy(static_cast<int*>(const_cast<void*>(array.data)),
                 static_cast<const int*>(filled.data), 2);
  Array pending = array;
  pending.stream = reinterpret_cast<uintptr_t>(context().stream());
  EXPECT_THAT(Cells(FromDense(pending)), Are({1, 2}));
  if (device() == "vault") {
    EXPECT_EQ(static_cast<vault::Stream*>(context().stream())->awaited, 1);
  }
}

// Only the vault counts what it copies.
using VaultArrays = ArrayTest;
GRAFT_ON_DEVICES(VaultArrays, "vault");

TEST_P(VaultArrays, NeverReachTheHost) {
  constexpr int64_t kRows = 1000;
  const Floats labels = Counting<float>(kRows);
  host_.lend = [&](std::string_view kind, int32_t) {
    return DeviceResources{kind == "vault" ? context().stream() : nullptr};
  };
  const auto& copied = static_cast<vault::Stream*>(context().stream())->bytes_to_host;
  const Buffer<float> out(context(), kRows);
  // The vault's objective runs on the host, so the margins go there however wide the data is.
  const auto bytes_for = [&](int64_t width) {
    std::vector columns(width, Put(Counting<double>(kRows)));
    columns.back() = WithWords(Put(std::vector<int>(kRows, 1)), {"b", "a"});
    const int64_t before = copied;
    const Dataset data = FromColumns(columns, {.page_bytes = 4000}, host_);
    const Model model = Train(With(data, {{"label", Array::Of(labels.data(), kRows)}}), "");
    const int64_t in_training = copied - before;
    Scorer(model, On(""), host_).Predict(data, {out.data(), kRows, 1, context().device()});
    EXPECT_EQ(copied - before, in_training);
    return in_training;
  };
  EXPECT_GT(bytes_for(2), 0);
  EXPECT_EQ(bytes_for(50), bytes_for(2));

  const auto in_place = [&](int64_t width) {
    Array floats = Put(Counting<float>(kRows * width));
    floats.rows = kRows;
    floats.columns = width;
    floats.row_stride = 4 * width;
    floats.column_stride = 4;
    const int64_t before = copied;
    Train(With(FromDense(floats, {}, host_), {{"label", Array::Of(labels.data(), kRows)}}), "");
    return copied - before;
  };
  EXPECT_EQ(in_place(50), in_place(2));
}

}  // namespace
}  // namespace graft::test
