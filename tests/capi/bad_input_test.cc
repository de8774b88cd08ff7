#include <array>
#include <tuple>

#include "capi/client.h"
#include "support/files.h"

namespace graft::test {
namespace {

using testing::HasSubstr;

class CApiBadInput : public testing::Test {
 protected:
  const Table table_;
  const std::string array_ = table_.Array();
  const Owner matrix_ = table_.Matrix();
  const Owner booster_ = Trained(matrix_);
  const Owner proxy_ = MatrixBy(XGProxyDMatrixCreate);

  // Places for results.
  void* handle_ = nullptr;
  bst_ulong count_ = 0;
  int number_ = 0;
  const char* text_ = nullptr;
  const char** texts_ = nullptr;
  Prediction out_;

  int PredictWith(const std::string& config) {
    return XGBoosterPredictFromDMatrix(booster_, matrix_, config.c_str(), &out_.shape,
                                       &out_.dimensions, &out_.values);
  }
};

// A pointer that the call lets be null, or one that has no part in the test.
template <class T>
struct Kept {
  T value;
  operator T() const { return value; }
};

// The call must succeed as given, and fail with any one of its pointers null.
template <class... Parameter, class... Argument>
void ExpectEachPointerChecked(int (*call)(Parameter...), const Argument&... given) {
  const std::tuple<Parameter...> good(given...);
  EXPECT_EQ(std::apply(call, good), 0) << XGBGetLastError();
  const auto spoil = [&]<size_t at>(std::integral_constant<size_t, at>) {
    using Given = std::tuple_element_t<at, std::tuple<Argument...>>;
    using Taken = std::tuple_element_t<at, std::tuple<Parameter...>>;
    if constexpr (std::is_pointer_v<Taken> && !std::same_as<Given, Kept<Taken>>) {
      std::tuple<Parameter...> bad = good;
      std::get<at>(bad) = nullptr;
      EXPECT_THAT(Refusal(std::apply(call, bad)), HasSubstr("null")) << "argument " << at;
    }
  };
  [&]<size_t... at>(std::index_sequence<at...>) {
    (spoil(std::integral_constant<size_t, at>()), ...);
  }(std::index_sequence_for<Parameter...>());
}

#define EXPECT_POINTERS_CHECKED(call, ...)       \
  do {                                           \
    SCOPED_TRACE(#call);                         \
    ExpectEachPointerChecked(call, __VA_ARGS__); \
  } while (false)

TEST_F(CApiBadInput, ANullPointerFailsAMatrixsConstructors) {
  std::array<void*, 7> made{};
  const std::array<int32_t, 2> integers{0, 1};
  const std::string offsets = Interface(integers.data(), "<i4", {2});
  const std::string one = Interface(integers.data(), "<i4", {1});
  const std::string columns = "[" + one + "]";
  const TempDirectory folder;
  const std::string file = folder.path() / "data";
  const std::string uri = R"({"uri":")" + file + "\"}";

  EXPECT_POINTERS_CHECKED(XGDMatrixCreateFromDense, array_.c_str(), "{}", &made[0]);
  EXPECT_POINTERS_CHECKED(XGDMatrixCreateFromColumnar, columns.c_str(), "{}", &made[1]);
  EXPECT_POINTERS_CHECKED(XGDMatrixCreateFromCSR, offsets.c_str(), one.c_str(), one.c_str(), 1,
                          "{}", &made[2]);
  EXPECT_POINTERS_CHECKED(XGDMatrixCreateFromCSC, offsets.c_str(), one.c_str(), one.c_str(), 1,
                          "{}", &made[3]);
  EXPECT_POINTERS_CHECKED(XGDMatrixCreateFromMat, table_.values.data(), 2, 2, 0, &made[4]);
  EXPECT_POINTERS_CHECKED(XGDMatrixSliceDMatrix, matrix_, integers.data(), 2, &made[5]);
  EXPECT_POINTERS_CHECKED(XGDMatrixSaveBinary, matrix_, file.c_str(), 1);
  EXPECT_POINTERS_CHECKED(XGDMatrixCreateFromURI, uri.c_str(), &made[6]);
  EXPECT_POINTERS_CHECKED(XGProxyDMatrixSetDataCSR, proxy_, offsets.c_str(), one.c_str(),
                          one.c_str(), 1);
  EXPECT_POINTERS_CHECKED(XGProxyDMatrixSetDataColumnar, proxy_, columns.c_str());
  EXPECT_POINTERS_CHECKED(XGProxyDMatrixSetDataDense, proxy_, array_.c_str());
  for (void* matrix : made) EXPECT_POINTERS_CHECKED(XGDMatrixFree, matrix);
}

TEST_F(CApiBadInput, ANullPointerFailsTheConstructorsThatIterate) {
  Ok(XGProxyDMatrixSetDataDense(proxy_, array_.c_str()));
  int given = 0;
  DataIterResetCallback* reset = [](void* count) { *static_cast<int*>(count) = 0; };
  XGDMatrixCallbackNext* next = [](void* count) { return ++*static_cast<int*>(count) < 3 ? 1 : 0; };
  const Kept<void*> iterator{&given};
  std::array<void*, 3> made{};
  EXPECT_POINTERS_CHECKED(XGDMatrixCreateFromCallback, iterator, proxy_, reset, next, "{}",
                          &made[0]);
  EXPECT_POINTERS_CHECKED(XGQuantileDMatrixCreateFromCallback, iterator, proxy_, Kept<void*>{},
                          reset, next, "{}", &made[1]);
  EXPECT_POINTERS_CHECKED(XGExtMemQuantileDMatrixCreateFromCallback, iterator, proxy_,
                          Kept<void*>{}, reset, next, "{}", &made[2]);
  for (void* matrix : made) Ok(XGDMatrixFree(matrix));
}

TEST_F(CApiBadInput, ANullPointerFailsAMatrixsOtherCalls) {
  const std::string labels = Interface(table_.labels.data(), "<f4", {Table::kRows});
  std::array names{"a", "b", "c"};
  const unsigned size = Table::kRows;
  const unsigned* boundaries = nullptr;
  std::vector<bst_ulong> offsets(Table::kRows + 1);
  std::vector<unsigned> indices(table_.values.size());
  Floats values(indices.size());

  EXPECT_POINTERS_CHECKED(XGDMatrixSetInfoFromInterface, matrix_, "label", labels.c_str());
  EXPECT_POINTERS_CHECKED(XGDMatrixSetFloatInfo, matrix_, "label", values.data(), size);
  EXPECT_POINTERS_CHECKED(XGDMatrixSetUIntInfo, matrix_, "group", &size, 1);
  EXPECT_POINTERS_CHECKED(XGDMatrixSetStrFeatureInfo, matrix_, "feature_name", names.data(), 3);
  EXPECT_POINTERS_CHECKED(XGDMatrixGetStrFeatureInfo, matrix_, "feature_name", &count_, &texts_);
  EXPECT_POINTERS_CHECKED(XGDMatrixGetInfoRef, matrix_, "label", &text_);
  EXPECT_POINTERS_CHECKED(XGDMatrixGetFloatInfo, matrix_, "label", &count_, &out_.values);
  EXPECT_POINTERS_CHECKED(XGDMatrixGetUIntInfo, matrix_, "group_ptr", &count_, &boundaries);
  for (const auto call :
       {XGDMatrixNumRow, XGDMatrixNumCol, XGDMatrixNumNonMissing, XGDMatrixDataSplitMode}) {
    EXPECT_POINTERS_CHECKED(call, matrix_, &count_);
  }
  EXPECT_POINTERS_CHECKED(XGDMatrixGetDataAsCSR, matrix_, Kept<const char*>{}, offsets.data(),
                          indices.data(), values.data());
  EXPECT_POINTERS_CHECKED(XGDMatrixGetCategoriesExportToArrow, matrix_, Kept<const char*>{},
                          &handle_, &text_);
  names[1] = nullptr;
  EXPECT_THAT(Refusal(XGDMatrixSetStrFeatureInfo(matrix_, "feature_name", names.data(), 3)),
              HasSubstr("one of the strings is a null pointer"));
}

TEST_F(CApiBadInput, ANullPointerFailsTrainingAndPrediction) {
  std::array<void*, 1> sets{matrix_};
  std::array names{"train"};
  Floats ones(Table::kRows, 1);
  const std::string list = Interface(ones.data(), "<f4", {Table::kRows});

  EXPECT_POINTERS_CHECKED(XGBoosterCreate, sets.data(), 1, &handle_);
  EXPECT_POINTERS_CHECKED(XGBoosterFree, handle_);
  EXPECT_POINTERS_CHECKED(XGBoosterSetParam, booster_, "eta", "0.1");
  EXPECT_POINTERS_CHECKED(XGBoosterUpdateOneIter, booster_, 0, matrix_);
  EXPECT_POINTERS_CHECKED(XGBoosterTrainOneIter, booster_, matrix_, 0, list.c_str(), list.c_str());
  EXPECT_POINTERS_CHECKED(XGBoosterBoostOneIter, booster_, matrix_, ones.data(), ones.data(),
                          ones.size());
  EXPECT_POINTERS_CHECKED(XGBoosterEvalOneIter, booster_, 0, sets.data(), names.data(), 1, &text_);
  EXPECT_POINTERS_CHECKED(XGBoosterPredict, booster_, matrix_, 0, 0, 0, &count_, &out_.values);
  EXPECT_POINTERS_CHECKED(XGBoosterPredictFromDMatrix, booster_, matrix_, "{}", &out_.shape,
                          &out_.dimensions, &out_.values);
  EXPECT_POINTERS_CHECKED(XGBoosterPredictFromDense, booster_, array_.c_str(), "{}", Kept<void*>{},
                          &out_.shape, &out_.dimensions, &out_.values);
  EXPECT_POINTERS_CHECKED(XGBoosterReset, booster_);
}

TEST_F(CApiBadInput, ANullPointerFailsABoostersOtherCalls) {
  const TempDirectory folder;
  const std::string file = folder.path() / "model.json";
  const std::string model = ModelOf(booster_);
  Ok(XGBoosterSerializeToBuffer(booster_, &count_, &text_));
  const std::string state(text_, count_);
  std::array names{"a", "b", "c"};

  EXPECT_POINTERS_CHECKED(XGBoosterSaveModel, booster_, file.c_str());
  EXPECT_POINTERS_CHECKED(XGBoosterLoadModel, booster_, file.c_str());
  EXPECT_POINTERS_CHECKED(XGBoosterSaveModelToBuffer, booster_, R"({"format":"ubj"})", &count_,
                          &text_);
  EXPECT_POINTERS_CHECKED(XGBoosterLoadModelFromBuffer, booster_, model.data(), model.size());
  EXPECT_POINTERS_CHECKED(XGBoosterSerializeToBuffer, booster_, &count_, &text_);
  EXPECT_POINTERS_CHECKED(XGBoosterUnserializeFromBuffer, booster_, state.data(), state.size());
  EXPECT_POINTERS_CHECKED(XGBoosterSaveJsonConfig, booster_, &count_, &text_);
  EXPECT_POINTERS_CHECKED(XGBoosterLoadJsonConfig, booster_, R"({"learner":{}})");
  EXPECT_POINTERS_CHECKED(XGBoosterSlice, booster_, 0, 1, 1, &handle_);
  Ok(XGBoosterFree(handle_));
  EXPECT_POINTERS_CHECKED(XGBoosterBoostedRounds, booster_, &number_);
  EXPECT_POINTERS_CHECKED(XGBoosterGetNumFeature, booster_, &count_);
  EXPECT_POINTERS_CHECKED(XGBoosterSetAttr, booster_, "note", Kept<const char*>{"text"});
  EXPECT_POINTERS_CHECKED(XGBoosterGetAttr, booster_, "note", &text_, &number_);
  EXPECT_POINTERS_CHECKED(XGBoosterGetAttrNames, booster_, &count_, &texts_);
  EXPECT_POINTERS_CHECKED(XGBoosterSetStrFeatureInfo, booster_, "feature_name", names.data(), 3);
  EXPECT_POINTERS_CHECKED(XGBoosterGetStrFeatureInfo, booster_, "feature_name", &count_, &texts_);
  EXPECT_POINTERS_CHECKED(XGBoosterDumpModelEx, booster_, "", 0, "json", &count_, &texts_);
  EXPECT_POINTERS_CHECKED(XGBoosterDumpModelWithFeatures, booster_, 3, names.data(),
                          Kept<const char**>{}, 0, &count_, &texts_);
  EXPECT_POINTERS_CHECKED(XGBoosterFeatureScore, booster_, R"({"importance_type":"gain"})", &count_,
                          &texts_, &out_.dimensions, &out_.shape, &out_.values);
  EXPECT_POINTERS_CHECKED(XGBoosterGetCategories, booster_, Kept<const char*>{}, &handle_);
  EXPECT_POINTERS_CHECKED(XGBSetGlobalConfig, "{}");
  EXPECT_POINTERS_CHECKED(XGBGetGlobalConfig, &text_);
  EXPECT_POINTERS_CHECKED(XGBuildInfo, &text_);
}

TEST_F(CApiBadInput, AHandleOfAnotherKindIsRefused) {
  EXPECT_THAT(Refusal(XGBoosterUpdateOneIter(matrix_, 0, booster_)), HasSubstr("of a booster"));
  EXPECT_THAT(Refusal(XGBoosterUpdateOneIter(booster_, 0, proxy_)), HasSubstr("that holds data"));
  EXPECT_THAT(Refusal(XGProxyDMatrixSetDataDense(matrix_, array_.c_str())), HasSubstr("proxy"));
  EXPECT_THAT(Refusal(XGDMatrixFree(booster_)), HasSubstr("of a matrix"));
}

TEST_F(CApiBadInput, BadJsonIsAnErrorWhereverJsonIsTaken) {
  const std::string model = ModelOf(booster_);
  const std::string deep = std::string(100000, '[') + std::string(100000, ']');
  for (const std::string& text :
       {std::string(), std::string("{"), std::string("[1,]"), std::string("7"),
        std::string("{\"a\":\"\xff\"}"), deep, R"([{"data":)" + deep + "}]"}) {
    const char* bad = text.c_str();
    EXPECT_THAT(
        (std::array{
            XGDMatrixCreateFromDense(bad, "{}", &handle_),
            XGDMatrixCreateFromDense(array_.c_str(), bad, &handle_),
            XGDMatrixCreateFromColumnar(bad, "{}", &handle_),
            XGDMatrixCreateFromCudaArrayInterface(bad, "{}", &handle_),
            XGDMatrixCreateFromCSR(bad, bad, bad, 1, "{}", &handle_),
            XGDMatrixCreateFromURI(bad, &handle_), XGProxyDMatrixSetDataDense(proxy_, bad),
            XGDMatrixSetInfoFromInterface(matrix_, "label", bad),
            XGBoosterTrainOneIter(booster_, matrix_, 0, bad, bad), PredictWith(text),
            XGBoosterLoadJsonConfig(booster_, bad),
            XGBoosterLoadModelFromBuffer(booster_, bad, text.size()),
            XGBoosterUnserializeFromBuffer(booster_, bad, text.size()),
            XGBoosterSaveModelToBuffer(booster_, bad, &count_, &text_),
            XGBoosterDumpModelEx(booster_, "", 0, ("dot:" + text).c_str(), &count_, &texts_),
            XGBSetGlobalConfig(bad)}),
        testing::Each(-1))
        << text.substr(0, 20);
  }
  EXPECT_EQ(handle_, nullptr);
  EXPECT_EQ(ModelOf(booster_), model);
}

TEST_F(CApiBadInput, AValueOfTheWrongKindIsNamed) {
  EXPECT_THAT(Refusal(PredictWith(R"({"type":7})")), HasSubstr("config.type"));
  EXPECT_THAT(Refusal(PredictWith(R"({"strict_shape":"yes"})")), HasSubstr("config.strict_shape"));
  EXPECT_THAT(Refusal(PredictWith(R"({"iteration_end":4})")), HasSubstr("rounds 0 to 4"));
  EXPECT_THAT(Refusal(XGDMatrixCreateFromDense(array_.c_str(), R"({"missing":[]})", &handle_)),
              HasSubstr("config.missing"));
  EXPECT_THAT(Refusal(XGBSetGlobalConfig(R"({"colour":1})")), HasSubstr("config.colour"));
  EXPECT_THAT(Refusal(XGDMatrixSetFloatInfo(matrix_, "labels", nullptr, 0)),
              HasSubstr("did you mean \"label\""));
  EXPECT_THAT(Refusal(XGDMatrixGetFloatInfo(matrix_, "group_ptr", &count_, &out_.values)),
              HasSubstr("another type"));
  EXPECT_THAT(Refusal(XGBoosterUpdateOneIter(NewBooster({{"eta", "fast"}}), 0, matrix_)),
              HasSubstr("eta=fast"));
}

TEST_F(CApiBadInput, AWrongShapeIsAnError) {
  const float* values = table_.values.data();
  const auto dense = [&](const std::vector<int64_t>& shape) {
    return Refusal(
        XGDMatrixCreateFromDense(Interface(values, "<f4", shape).c_str(), "{}", &handle_));
  };
  EXPECT_THAT(dense({2, 2, 2}), HasSubstr("3 dimensions"));
  EXPECT_THAT(dense({-1, 2}), HasSubstr("cannot be -1 x 2"));
  EXPECT_THAT(Refusal(XGDMatrixCreateFromMat(values, -1, 3, 0, &handle_)), HasSubstr("cannot be"));
  const std::string five = Interface(values, "<f4", {5});
  const std::string ragged = fmt::format("[{},{}]", five, Interface(values, "<f4", {4}));
  EXPECT_THAT(Refusal(XGDMatrixCreateFromColumnar(ragged.c_str(), "{}", &handle_)),
              HasSubstr("must be 5 x 1"));
  EXPECT_THAT(Refusal(XGDMatrixSetFloatInfo(matrix_, "base_margin", table_.labels.data(), 7)),
              HasSubstr("7 base margins for 120 rows"));
  EXPECT_THAT(Refusal(XGBoosterTrainOneIter(booster_, matrix_, 0, five.c_str(), five.c_str())),
              HasSubstr("are 5 x 1, but must be 120 x 1"));
  EXPECT_THAT(Refusal(XGBoosterPredictFromDense(booster_, five.c_str(), "{}", nullptr, &out_.shape,
                                                &out_.dimensions, &out_.values)),
              HasSubstr("the data has 1 columns, but the model has 3"));
  const int beyond = Table::kRows;
  EXPECT_THAT(Refusal(XGDMatrixSliceDMatrix(matrix_, &beyond, 1, &handle_)),
              HasSubstr("no row 120"));
  EXPECT_EQ(XGBoosterSlice(booster_, 0, 4, 1, &handle_), -2);

  Ok(XGDMatrixSetFloatInfo(matrix_, "weight", table_.labels.data(), 7));
  EXPECT_THAT(Refusal(XGBoosterUpdateOneIter(booster_, 0, matrix_)),
              HasSubstr("7 weights for 120 rows"));
}

TEST_F(CApiBadInput, NamesOfCategoriesMustLieWithinTheirLetters) {
  const std::array<int32_t, 3> offsets{0, 2, 9};
  const std::string columns =
      fmt::format(R"([[{{"offsets":{},"values":{}}},{}]])", Interface(offsets.data(), "<i4", {3}),
                  Interface("abcd", "|i1", {4}), Interface(offsets.data(), "<i4", {1}));
  EXPECT_THAT(Refusal(XGDMatrixCreateFromColumnar(columns.c_str(), "{}", &handle_)),
              HasSubstr("column 0: the offsets of the names must rise, within 0 to 4"));
}

TEST_F(CApiBadInput, ACallThatIsNotServedSaysSo) {
  EXPECT_THAT(
      (std::array{Refusal(XGTrackerCreate("{}", &handle_)), Refusal(XGCommunicatorInit("{}")),
                  Refusal(XGDMatrixGetQuantileCut(matrix_, "{}", &text_, &text_))}),
      testing::Each(testing::StartsWith("Graft does not serve XG")));
}

}  // namespace
}  // namespace graft::test
