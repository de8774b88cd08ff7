#include <fmt/core.h>

#include <string>

#include "commands.h"
#include "console.h"
#include "graft/scorer.h"
#include "reading.h"

namespace graft::command {

void Evaluate(const Arguments& arguments) {
  const Model model = LoadModel(arguments.model);
  const Scorer scorer(model, arguments.parameters, arguments.host);

  const auto or_remembered = [&](const std::string& given, const char* attribute) {
    const auto remembered = model.attributes.find(attribute);
    return given.empty() && remembered != model.attributes.end() ? remembered->second : given;
  };
  const Targets targets{.label = or_remembered(arguments.label, kLabelAttribute),
                        .weight = or_remembered(arguments.weight, kWeightAttribute),
                        .weight_optional = arguments.weight.empty(),
                        .named_classes = !model.classes.empty()};

  const Dataset data = ReadLabelled(arguments, arguments.subject, model.columns, targets);
  for (const Score& score : scorer.Evaluate(data)) {
    Print(fmt::format("{} {:.9g}\n", score.metric, score.value));
  }
}

}  // namespace graft::command
