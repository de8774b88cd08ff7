#include "reading.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace graft::command {
namespace {

MatrixRequest RequestFor(const std::string& path, std::span<const Column> features) {
  MatrixRequest request{.path = path};
  if (!AreNamed(features)) return request;
  request.other_role = Role::kIgnored;
  for (const Column& column : features) {
    // A categorical column with no dictionary holds the codes themselves.
    const bool named_categories = column.categorical && !column.categories.empty();
    request.uses.push_back({column.name, named_categories ? Role::kCategory : Role::kNumber});
  }
  return request;
}

void AddTarget(MatrixRequest& request, ColumnUse use, const char* option) {
  if (use.name.empty()) return;
  if (std::ranges::count(request.uses, use.name, &ColumnUse::name) > 0) {
    throw Error(fmt::format("{} {}: that column already has another use", option, use.name));
  }
  request.uses.push_back(std::move(use));
}

// A format that names no columns ignores the uses. The user should hear of that.
[[noreturn]] void FailUnnamed(const std::string& path, const char* option) {
  throw Error(fmt::format("{}: its columns have no names, so {} cannot be used", path, option));
}

Dataset ReadWithTargets(const Arguments& arguments, MatrixRequest request, const Targets& targets) {
  AddTarget(request, {targets.label, targets.named_classes ? Role::kClass : Role::kLabel},
            "--label");
  AddTarget(request, {targets.weight, Role::kWeight, targets.weight_optional}, "--weight");
  Dataset data = Dataset::Read(request, arguments.format, arguments.host);

  const MatrixInfo& info = data.Info();
  if (info.rows == 0) throw Error(fmt::format("{}: there are no rows", request.path));
  if (info.labels.empty()) {
    throw Error(fmt::format("{}: name the column to predict, with --label COL", request.path));
  }
  if (!targets.weight.empty() && !targets.weight_optional && info.weights.empty()) {
    FailUnnamed(request.path, "--weight");
  }
  return data;
}

}  // namespace

Dataset ReadTraining(const Arguments& arguments) {
  MatrixRequest request{.path = arguments.subject};
  Targets targets{arguments.label, arguments.weight};
  for (const std::string& name : arguments.categorical) {
    if (name == targets.label) {
      targets.named_classes = true;
    } else {
      request.uses.push_back({name, Role::kCategory});
    }
  }
  Dataset data = ReadWithTargets(arguments, request, targets);
  if (!AreNamed(data.Info().columns) && !data.Info().columns.empty()) {
    if (!arguments.categorical.empty()) FailUnnamed(arguments.subject, "--categorical");
    if (!arguments.label.empty()) FailUnnamed(arguments.subject, "--label");
  }
  return data;
}

Dataset ReadFeatures(const Arguments& arguments, std::span<const Column> features) {
  return Dataset::Read(RequestFor(arguments.subject, features), arguments.format, arguments.host);
}

Dataset ReadLabelled(const Arguments& arguments, const std::string& path,
                     std::span<const Column> features, const Targets& targets) {
  return ReadWithTargets(arguments, RequestFor(path, features), targets);
}

}  // namespace graft::command
