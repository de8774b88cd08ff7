#include "parameters/options.h"

#include <algorithm>

#include "fail.h"
#include "parameters/names.h"

namespace graft {
namespace {

template <class Options>
Declared ParametersOf() {
  static Options defaults;
  static const Declarations declarations = [] {
    Declarations declare;
    defaults.Declare(declare);
    return declare;
  }();
  return declarations.parameters();
}

std::vector<std::string> AllNames(std::span<const Declared> lists) {
  std::vector<std::string> names;
  for (const Declared declared : lists) {
    for (const GraftParameter& parameter : declared) {
      names.emplace_back(parameter.name);
      for (const std::string& alias : SplitList(parameter.aliases)) names.push_back(alias);
    }
  }
  return names;
}

}  // namespace

void PredictionOptions::Declare(Declarations& declare) {
  declare(device, "device",
          "Where to run: cpu, cuda[:N], hip[:N], gpu for any vendor's, or auto for a GPU if there "
          "is one.");
  declare(nthread, "nthread", "How many threads to use; 0 or -1 for all cores.")
      .Alias("n_jobs")
      .AtLeast(-1)
      .AtMost(kMaxThreads);
  declare(predictor, "predictor", "The predictor, by name.");
  declare(eval_metric, "eval_metric", "The metrics; by default, the objective's own.").List();
  declare(absent, "absent", "The value of a cell that sparse data leaves out.")
      .OneOf("missing,zero");
  declare(unseen_category, "unseen_category", "What a category that training never saw counts as.")
      .OneOf("missing,error");
}

Host PredictionOptions::Apply(Host host) const {
  if (nthread > 0) host.threads = static_cast<int>(nthread);
  return host;
}

void TrainingOptions::Declare(Declarations& declare) {
  declare(objective, "objective",
          "The loss; by default, classification for string labels and else squared error.");
  declare(num_class, "num_class", "The number of classes; 0 counts them in the labels.")
      .AtLeast(0)
      .AtMost(kMaxClasses);
  declare(base_score, "base_score",
          "The starting score, or one for each output; by default, fitted to the labels.")
      .List();
  declare(tree_method, "tree_method", "How trees are grown.");
  declare(updater, "updater", "The tree updater, by name, in place of tree_method's.");
  PredictionOptions::Declare(declare);
}

std::span<const GraftParameter> TrainingParameters() { return ParametersOf<TrainingOptions>(); }
std::span<const GraftParameter> PredictionParameters() { return ParametersOf<PredictionOptions>(); }

bool IsRecorded(std::string_view name) {
  return name != "device" && name != "nthread" && name != "predictor" && name != "updater";
}

void CheckAllTaken(const Parameters& given, std::span<const Declared> used,
                   std::span<const Component* const> known, const Context& context) {
  for (const auto& item : given) {
    const std::string& name = item.first;
    const auto declares = [&](Declared declared) { return Declares(declared, name); };
    if (std::ranges::any_of(used, declares)) continue;

    std::vector<Declared> all{TrainingParameters()};
    for (const Component* component : known) all.push_back(DeclaredBy(*component));
    if (std::ranges::none_of(all, declares)) {
      Fail("unknown parameter \"{}\"{}", name, Suggestion(name, AllNames(all)));
    }
    context.Warn(fmt::format("the parameter \"{}\" has no effect here", name));
  }
}

}  // namespace graft
