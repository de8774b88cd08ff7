#include "reading.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <filesystem>
#include <set>
#include <utility>
#include <vector>

#include "console.h"
#include "declared.h"
#include "graft/batches.h"
#include "graft/binary.h"
#include "graft/detail/roles.h"
#include "graft/internal/parameter_names.h"
#include "graft/internal/silent.h"
#include "graft/internal/uri.h"
#include "graft/status.h"
#include "ranks.h"

namespace graft::command {
namespace {

void AddUse(FileRequest& request, ColumnUse use, const char* option) {
  if (use.name.empty()) return;
  if (const auto earlier = std::ranges::find(request.uses, use.name, &ColumnUse::name);
      earlier != request.uses.end()) {
    if (earlier->role == Role::kIgnored && use.role == Role::kIgnored) return;
    if (IsFeature(earlier->role)) {
      throw Error(
          fmt::format("{} {}: that column is a feature (the model's, or one named by "
                      "--categorical), so it can have no other use",
                      option, use.name));
    }
    throw Error(fmt::format("{} {}: that column already has another use{}", option, use.name,
                            use.role == Role::kUpperBound
                                ? " (for exact times, give --label and objective=survival:aft)"
                                : ""));
  }
  request.uses.push_back(std::move(use));
}

bool HoldsSomeColumns(const Arguments& arguments, const std::string& path) {
  return arguments.host.team.Divides(Split::kColumns) && IsOfEachRank(path);
}

// Whether the labels and the like must be here, and not on other ranks alone.
bool NeedsFields(const Arguments& arguments, const Dataset& data) {
  const Team& team = arguments.host.team;
  return team.Divides(Split::kColumns) ? team.rank() == 0 : data.Info().rows > 0;
}

// A rank's own file need have only some of the columns that are named. It has a model's "2.age", if
// this is rank 2, as "age".
void ExpectOnlySome(std::vector<ColumnUse>& uses, int rank) {
  const std::string prefix = fmt::format("{}.", rank);
  std::vector<ColumnUse> plain;
  for (ColumnUse& use : uses) {
    const bool is_feature = IsFeature(use.role);
    use.optional |= rank > 0 || is_feature || use.role == Role::kIgnored;
    if (!is_feature || !use.name.starts_with(prefix)) continue;
    const std::string name = use.name.substr(prefix.size());
    if (std::ranges::count(uses, name, &ColumnUse::name) == 0)
      plain.push_back({name, use.role, true});
  }
  uses.insert(uses.end(), plain.begin(), plain.end());
}

FileRequest RequestFor(const Arguments& arguments, const std::string& path,
                       std::span<const Column> features) {
  FileRequest request{.path = path, .paging = arguments.paging};
  if (AreNamed(features)) {
    request.other_role = Role::kIgnored;
    for (const Column& column : features) {
      // A categorical column with no dictionary holds the codes themselves.
      const bool named_categories = column.categorical && !column.categories.empty();
      request.uses.push_back({column.name, named_categories ? Role::kCategory : Role::kNumber});
    }
  }
  for (const std::string& name : arguments.ignore) {
    AddUse(request, {name, Role::kIgnored, /*optional=*/AreNamed(features)}, "--ignore");
  }
  return request;
}

// A format that names no columns ignores the uses. The user should hear of that.
void RequireNames(bool needed, const Dataset& data, const char* option) {
  if (!needed) return;
  throw Error(
      fmt::format("{}: its columns have no names, so {} cannot be used", data.name(), option));
}

// A file's URI wins over the `parameters`, and they over the command line's.
Dataset Read(const Arguments& arguments, const FileRequest& request, Parameters parameters,
             const Host& host) {
  parameters = WithDefaults(std::move(parameters), arguments.reader_parameters, *host.registry);
  const Uri uri = ParseUri(request.path);
  std::erase_if(parameters,
                [&](const auto& one) { return !ValueOf(uri.query, one.first).empty(); });
  return Dataset::Read(request, arguments.format, parameters, host);
}

Dataset ReadWithOffset(const Arguments& arguments, FileRequest request, const Targets& targets) {
  AddUse(request, {targets.offset, Role::kBaseMargin}, "--offset");
  if (HoldsSomeColumns(arguments, request.path))
    ExpectOnlySome(request.uses, arguments.host.team.rank());
  Dataset data = Read(arguments, request, Meanings(targets), arguments.host);
  const MatrixInfo& info = data.Info();
  RequireNames(!targets.offset.empty() && NeedsFields(arguments, data) && info.base_margins.empty(),
               data, "--offset");
  if (!AreNamed(info.columns) && !info.columns.empty() && request.path == arguments.subject) {
    RequireNames(!arguments.categorical.empty(), data, "--categorical");
    RequireNames(!arguments.ignore.empty(), data, "--ignore");
    RequireNames(!arguments.targets.labels.empty(), data, "--label");
    RequireNames(!arguments.targets.query.empty(), data, "--qid");
  }
  return data;
}

Dataset ReadWithTargets(const Arguments& arguments, FileRequest request, const Targets& targets) {
  for (const std::string& label : targets.labels) {
    AddUse(request, {label, targets.named_classes ? Role::kClass : Role::kLabel}, "--label");
  }
  AddUse(request, {targets.lower, Role::kLowerBound}, "--label-lower");
  AddUse(request, {targets.upper, Role::kUpperBound}, "--label-upper");
  AddUse(request, {targets.weight, Role::kWeight, targets.weight_optional}, "--weight");
  AddUse(request, {targets.query, Role::kQuery}, "--qid");
  Dataset data = ReadWithOffset(arguments, request, targets);

  const MatrixInfo& info = data.Info();
  if (CountAllRows(arguments.host.team, info.rows) == 0)
    throw Error(fmt::format("{}: there are no rows", data.name()));
  if (!NeedsFields(arguments, data)) return data;
  RequireNames(!targets.lower.empty() && info.label_bounds.empty(), data, "--label-lower");
  RequireNames(!targets.weight.empty() && !targets.weight_optional && info.weights.empty(), data,
               "--weight");
  RequireNames(!targets.query.empty() && info.queries.empty(), data, "--qid");
  RequireSameColumns(targets, Recall(NotesOf(data)), data.name());
  return data;
}

void RequireLabels(const Arguments& arguments, const Dataset& data) {
  if (HasLabels(data.Info()) || !NeedsFields(arguments, data)) return;
  throw Error(fmt::format("{}: name the column to predict, with --label COL", data.name()));
}

// What a binary file was made with cannot be changed, so it must be what the model expects.
void RequireMadeForModel(const Dataset& data, const Targets& targets) {
  if (const Notes notes = NotesOf(data); !notes.empty()) {
    RequireSameMeanings(targets, Recall(notes), data.name());
  }
}

// Each rank's own file may lack the column, but a name that all lack is a mistake.
void RequireOnSomeRank(const Arguments& arguments, const char* option, const std::string& name) {
  const Team& team = arguments.host.team;
  Host alone = Silent(arguments.host);
  alone.team = {};
  const FileRequest probe{.path = OwnPath(team, arguments.subject),
                          .uses = {{name, Role::kIgnored}},
                          .other_role = Role::kIgnored,
                          .paging = arguments.paging};
  const bool is_here = Guard([&] { Read(arguments, probe, {}, alone); }).code == GRAFT_OK;
  if (std::ranges::count(team.Gather(is_here ? "here" : ""), "here") > 0) return;
  throw Error(fmt::format("{} {}: no rank has that column", option, name));
}

}  // namespace

DataFile ReadAllColumns(const Arguments& arguments) {
  FileRequest request = RequestFor(arguments, arguments.subject, {});
  Targets targets = arguments.targets;
  for (const std::string& name : arguments.categorical) {
    if (std::ranges::count(targets.labels, name) > 0) {
      targets.named_classes = true;
    } else {
      request.uses.push_back({name, Role::kCategory});
    }
  }
  const Dataset data = ReadWithTargets(arguments, request, targets);
  if (HoldsSomeColumns(arguments, arguments.subject)) {
    for (const std::string& name : arguments.ignore) RequireOnSomeRank(arguments, "--ignore", name);
    for (const std::string& name : arguments.categorical)
      RequireOnSomeRank(arguments, "--categorical", name);
  }
  const Notes notes = NotesOf(data);
  return {data, notes.empty() ? targets : Recall(notes)};
}

DataFile ReadTraining(const Arguments& arguments) {
  DataFile file = ReadAllColumns(arguments);
  RequireLabels(arguments, file.data);
  return file;
}

Dataset ReadFeatures(const Arguments& arguments, std::span<const Column> features,
                     const Targets& targets) {
  FileRequest request = RequestFor(arguments, arguments.subject, features);
  if (AreNamed(features)) {
    // These tell a file with no header where the features are not.
    std::vector<std::string> others = targets.labels;
    others.insert(others.end(), {targets.lower, targets.upper, targets.weight, targets.query});
    for (const std::string& name : others) {
      const bool used = std::ranges::count(request.uses, name, &ColumnUse::name) > 0;
      if (name.empty() || name == targets.offset || used) continue;
      request.uses.push_back({name, Role::kIgnored, /*optional=*/true});
    }
  }
  Dataset data = ReadWithOffset(arguments, request, targets);
  RequireMadeForModel(data, targets);
  return data;
}

Dataset ReadLabelled(const Arguments& arguments, const std::string& path,
                     std::span<const Column> features, const Targets& targets, Role others) {
  FileRequest request = RequestFor(arguments, path, features);
  if (AreNamed(features)) request.other_role = others;
  Dataset data = ReadWithTargets(arguments, request, targets);
  RequireLabels(arguments, data);
  RequireMadeForModel(data, targets);
  return data;
}

std::vector<Column> FeaturesOfAllRanks(const Dataset& training, const Host& host) {
  std::vector<Column> features = training.Info().columns;
  if (!host.team.Divides(Split::kColumns)) return features;
  std::set<std::string> names;
  for (const Column& column : features) names.insert(column.name);
  for (Column& column : AllColumns(training, host)) {
    column.name.erase(0, column.name.find('.') + 1);  // its rank
    if (names.insert(column.name).second) features.push_back(std::move(column));
  }
  return features;
}

Dataset ReadAsText(const Arguments& arguments, std::span<const std::string> names) {
  const std::string path = ParseUri(arguments.subject).path;
  if (std::error_code absent; path == "-" || std::filesystem::is_other(path, absent)) {
    throw Error(
        fmt::format("{}: --keep reads the data twice, so it must be a file, not a pipe", path));
  }
  FileRequest request{
      .path = arguments.subject, .other_role = Role::kIgnored, .paging = arguments.paging};
  for (const std::string& name : names) request.uses.push_back({name, Role::kCategory});
  Dataset data = Read(arguments, request, {{"missing", "none"}}, Silent(arguments.host));
  for (const std::string& name : names) {
    RequireNames(name.empty() || std::ranges::count(data.Info().columns, name, &Column::name) == 0,
                 data, "--keep");
  }
  return data;
}

Dataset ForEachRound(const Dataset& data, const Host& host) {
  return data.Info().streamed && data.Info().rows > 0 ? Spill(data, /*device=*/{}, host) : data;
}

}  // namespace graft::command
