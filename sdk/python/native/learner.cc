// Learner: its parameters, its model and its predictions.
#include "learner/learner.h"

#include "bindings.h"
#include "graft/arrays.h"
#include "graft/inspect.h"
#include "graft/internal/classes.h"
#include "graft/internal/importance_names.h"

namespace graft::python {
namespace {

// What Python asks of a model, copied out from under the learner's lock.
struct Outline {
  std::vector<std::string> names;  // empty if the columns have none
  std::vector<bool> categorical;
  std::vector<std::string> classes;
  std::string objective;
  std::vector<float> base_scores;
  Parameters parameters;
  int64_t rounds;
  Link link;
  bool multiclass;

  static Outline Of(const Model& model) {
    Outline outline{{},
                    {},
                    model.classes,
                    model.objective,
                    model.base_scores,
                    model.parameters,
                    model.rounds(),
                    model.link,
                    IsMulticlass(model)};
    const bool named = AreNamed(model.columns);
    for (const Column& column : model.columns) {
      if (named) outline.names.push_back(column.name);
      outline.categorical.push_back(column.categorical);
    }
    return outline;
  }
};

void BindNames(nb::module_& module) {
  nb::enum_<Output>(module, "Output")
      .value("prediction", Output::kPrediction)
      .value("margin", Output::kMargin)
      .value("leaves", Output::kLeaves)
      .value("contributions", Output::kContributions)
      .value("interactions", Output::kInteractions)
      .value("approximate_contributions", Output::kApproximateContributions)
      .value("approximate_interactions", Output::kApproximateInteractions);
  nb::enum_<ImportanceType> importance(module, "Importance");
  for (int32_t type = 0; const char* name : kImportanceNames) {
    importance.value(name, ImportanceType{type++});
  }
  nb::enum_<DumpFormat>(module, "Dump")
      .value("text", DumpFormat::kText)
      .value("json", DumpFormat::kJson)
      .value("dot", DumpFormat::kGraphviz);
  nb::class_<Outline>(module, "Outline")
      .def_ro("names", &Outline::names)
      .def_ro("categorical", &Outline::categorical)
      .def_ro("classes", &Outline::classes)
      .def_ro("objective", &Outline::objective)
      .def_ro("base_scores", &Outline::base_scores)
      .def_ro("parameters", &Outline::parameters)
      .def_ro("rounds", &Outline::rounds)
      .def_ro("has_an_output_a_class", &Outline::multiclass)
      .def_prop_ro("gives_class",
                   [](const Outline& outline) { return outline.link == Link::kArgmax; })
      .def_prop_ro("gives_margin",
                   [](const Outline& outline) { return outline.link == Link::kIdentity; });
}

void BindModel(nb::class_<Learner>& learner) {
  learner.def("has_model", &Learner::has_model, WithoutGil())
      .def(
          "load", [](Learner& self, const std::string& path) { self.Load(LoadModel(path)); },
          WithoutGil())
      .def("load_bytes",
           [](Learner& self, const nb::bytes& bytes) {
             const std::string_view text(bytes.c_str(), bytes.size());
             Released([&] { self.Load(ModelFromJson(text)); });
           })
      .def(
          "load_copy", [](Learner& self, const Learner& other) { self.Load(other.Snapshot()); },
          WithoutGil())
      .def(
          "save",
          [](const Learner& self, const std::string& path, bool plain) {
            Save(plain ? Plain(self.Snapshot()) : self.Snapshot(), path);
          },
          WithoutGil())
      .def("to_bytes",
           [](const Learner& self, bool binary) {
             const std::string text = Released(
                 [&] { return binary ? ToUbjson(self.Snapshot()) : ToJson(self.Snapshot()); });
             return nb::bytes(text.data(), text.size());
           })
      .def(
          "keep_rounds",
          [](Learner& self, int64_t begin, int64_t end, int64_t step) {
            self.Edit([&](Model& model) { model = Slice(model, begin, end, step); });
          },
          WithoutGil())
      .def(
          "set_classes",
          [](Learner& self, const std::vector<std::string>& classes) {
            self.Edit([&](Model& model) { model.classes = classes; });
          },
          WithoutGil())
      .def(
          "set_names",
          [](Learner& self, const std::vector<std::string>& names) {
            self.Edit([&](Model& model) {
              for (size_t at = 0; Column & column : model.columns) column.name = names.at(at++);
            });
          },
          WithoutGil())
      .def(
          "outline", [](const Learner& self) { return self.Read(Outline::Of); }, WithoutGil())
      .def(
          "importance",
          [](const Learner& self, ImportanceType type) {
            return self.Read([&](const Model& model) { return Importance(model, type); });
          },
          WithoutGil())
      .def(
          "dump",
          [](const Learner& self, DumpFormat format, bool statistics) {
            return self.Read(
                [&](const Model& model) { return DumpEach(model, format, statistics); });
          },
          WithoutGil());
}

void BindPrediction(nb::class_<Learner>& learner) {
  learner
      .def("predict",
           [](Learner& self, const Dataset& data, Output output, int64_t begin, int64_t end,
              const std::string& device) {
             Learner::Predictions result = Released([&]() -> Learner::Predictions {
               if (device.empty()) return InTeam(self).Predict(data, output, {begin, end});
               const auto scorer = InTeam(self).ScorerFor({begin, end}, device);
               return {scorer->Predict(data, output), scorer->Width(output)};
             });
             return ToNumpy(std::move(result.values), {data.Info().rows, result.width});
           })
      .def(
          "width",
          [](Learner& self, Output output, int64_t begin, int64_t end, const std::string& device) {
            return InTeam(self).ScorerFor({begin, end}, device)->Width(output);
          },
          WithoutGil())
      // `out` is a new array of float32, on the GPU that `device` names.
      .def(
          "predict_into",
          [](Learner& self, const Dataset& data, Output output, int64_t begin, int64_t end,
             const std::string& device, const Array& out) {
            // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): an Array is read-only to the
            // core
            auto* cells = static_cast<float*>(const_cast<void*>(out.data));
            InTeam(self)
                .ScorerFor({begin, end}, device)
                ->Predict(data, {cells, out.rows, out.columns, out.ordinal.value_or(0)}, output);
          },
          WithoutGil());
}

}  // namespace

void BindLearner(nb::module_& module) {
  BindNames(module);
  nb::class_<Learner> learner(module, "Learner");
  learner.def("__init__", [](Learner* place) { new (place) Learner(MakeHost()); })
      .def("set", &Learner::Set, WithoutGil())
      .def("parameters", &Learner::parameters, WithoutGil())
      .def("attributes", &Learner::attributes, WithoutGil())
      .def("set_attribute", &Learner::SetAttribute, nb::arg(), nb::arg().none(), WithoutGil())
      .def("release", &Learner::Release, WithoutGil());
  BindModel(learner);
  BindPrediction(learner);
}

}  // namespace graft::python
