// The parameters that the core itself takes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "graft/context.h"
#include "graft/declarations.h"
#include "graft/host.h"
#include "graft/parameters.h"
#include "parameters/values.h"

namespace graft {

inline constexpr int64_t kMaxClasses = 10'000;
inline constexpr int64_t kMaxThreads = 4096;

struct PredictionOptions {
  std::string device = "cpu";
  int64_t nthread = 0;
  std::string predictor = "default";
  std::string eval_metric;
  std::string absent = "missing";
  std::string unseen_category = "missing";

  void Declare(Declarations& declare);

  // The host, with `nthread` in place of its own count if that was given.
  Host Apply(Host host) const;
};

struct TrainingOptions : PredictionOptions {
  std::string objective;
  int64_t num_class = 0;
  std::string base_score;
  std::string tree_method = "hist";
  std::string updater;

  void Declare(Declarations& declare);
};

template <class Options>
Options ReadOptions(const Parameters& given) {
  Options options;
  Declarations declarations;
  options.Declare(declarations);
  const Parameters resolved = Resolve(declarations.parameters(), given);
  declarations.Assign(ToValues(declarations.parameters(), resolved).data());
  return options;
}

// Whether a model keeps this parameter. It keeps none that says where it was trained.
bool IsRecorded(std::string_view name);

// Throws at a parameter that nothing declares. Warns of one that only unused components declare.
void CheckAllTaken(const Parameters& given, std::span<const Declared> used,
                   std::span<const Component* const> known, const Context& context);

}  // namespace graft
