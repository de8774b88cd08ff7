// The calls that save, load and slice a booster.
#include <array>
#include <cstring>

#include "api_booster.h"
#include "configuration.h"
#include "graft/detail/limits.h"
#include "model/json_writer.h"

using namespace graft;
using namespace graft::xgboost;

namespace {

constexpr std::array kFields{"feature_name", "feature_type"};

std::string_view BytesAt(const void* bytes, bst_ulong size) {
  const std::span list = ListAt(static_cast<const char*>(bytes), size, "bytes");
  return {list.data(), list.size()};
}

template <class Pairs>
void WritePairs(json::Writer& out, std::string_view key, const Pairs& pairs) {
  out.Member(key, [&] {
    for (const auto& [name, value] : pairs) out.Member(name, value);
  });
}

Parameters ReadPairs(const json::Node& object) {
  Parameters pairs;
  for (const auto& [name, value] : object.Members()) pairs.emplace_back(name, value.String());
  return pairs;
}

// XGBoost writes {"Config", "Model"}. This has "Graft" for the first: all that was set, as it was
// set. A booster that has yet to train has no "Model".
std::string Serialize(ApiBooster& booster) {
  json::TextWriter out;
  out.Value([&] {
    WritePairs(out, "parameters", booster.learner().parameters());
    WritePairs(out, "attributes", booster.learner().attributes());
    for (const char* field : kFields) out.Member(field, booster.Field(field));
    out.Member("columns", booster.columns());
  });
  if (!booster.learner().has_model()) return fmt::format(R"({{"Graft":{}}})", out.text());
  return fmt::format(R"({{"Graft":{},"Model":{}}})", out.text(), ToJson(booster.Snapshot()));
}

void Unserialize(ApiBooster& booster, std::string_view bytes) {
  const json::Document document(bytes);
  const std::optional<json::Node> own = document.root().Find("Graft");
  if (!own || document.root().Find("Model")) {
    booster.Load(ModelFromJson(document.root()["Model"].Json()));
  } else if (booster.learner().has_model()) {
    Fail("the buffer holds no model to replace the booster's (load it into a new booster)");
  }
  booster.ReplaceParameters(own ? ReadPairs((*own)["parameters"]) : Parameters());
  if (!own) return LoadConfiguration(booster, document.root()["Config"]);

  for (const auto& [name, value] : ReadPairs((*own)["attributes"])) {
    booster.learner().SetAttribute(name, value);
  }
  for (const char* field : kFields) booster.SetField(field, (*own)[field].Strings());
  MatrixInfo expected;
  expected.columns.resize((*own)["columns"].Integer(0, kMaxColumns));
  booster.Expect(expected);
}

}  // namespace

int XGBoosterSaveModel(BoosterHandle booster, const char* path) {
  return Call([&] { Save(As<ApiBooster>(booster).Snapshot(), TextAt(path, "path")); });
}

int XGBoosterLoadModel(BoosterHandle booster, const char* path) {
  return Call([&] { As<ApiBooster>(booster).LoadFile(LoadModel(TextAt(path, "path"))); });
}

int XGBoosterSaveModelToBuffer(BoosterHandle booster, const char* config, bst_ulong* out_size,
                               const char** out) {
  return Call([&] {
    auto& saved = As<ApiBooster>(booster);
    const std::string format = Config(config).Text("format");
    if (format != "json" && format != "ubj") Fail("the format is {:?}: give json or ubj", format);
    saved.results().Give((format == "json" ? ToJson(saved.Snapshot()) : ToUbjson(saved.Snapshot())),
                         out_size, out);
  });
}

int XGBoosterLoadModelFromBuffer(BoosterHandle booster, const void* bytes, bst_ulong size) {
  return Call([&] { As<ApiBooster>(booster).LoadFile(ModelFromJson(BytesAt(bytes, size))); });
}

int XGBoosterSaveJsonConfig(BoosterHandle booster, bst_ulong* out_size, const char** out) {
  return Call([&] {
    auto& saved = As<ApiBooster>(booster);
    saved.results().Give(SaveConfiguration(saved), out);
    At(out_size, "out_size") = std::strlen(*out);
  });
}

int XGBoosterLoadJsonConfig(BoosterHandle booster, const char* config) {
  return Call([&] { LoadConfiguration(As<ApiBooster>(booster), Config(config).root()); });
}

int XGBoosterSerializeToBuffer(BoosterHandle booster, bst_ulong* out_size, const char** out) {
  return Call([&] {
    auto& saved = As<ApiBooster>(booster);
    saved.results().Give(Serialize(saved), out_size, out);
  });
}

int XGBoosterUnserializeFromBuffer(BoosterHandle booster, const void* bytes, bst_ulong size) {
  return Call([&] { Unserialize(As<ApiBooster>(booster), BytesAt(bytes, size)); });
}

int XGBoosterSlice(BoosterHandle booster, int begin, int end, int step, BoosterHandle* out) {
  bool beyond = false;
  const int status = Create(out, [&] {
    auto& whole = As<ApiBooster>(booster);
    const int64_t last = end == 0 ? whole.rounds() : end;
    beyond = std::max<int64_t>(begin, last) > whole.rounds();
    if (begin == last) Fail("the slice from round {} to {} is empty", begin, last);
    auto slice = std::make_unique<ApiBooster>();
    slice->Load(Slice(whole.Snapshot(), begin, last, step));
    slice->ReplaceParameters(whole.learner().parameters());
    slice->SetField("feature_type", whole.Field("feature_type"));
    return slice;
  });
  return beyond ? -2 : status;
}
