#include "reading.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <regex>
#include <utility>
#include <vector>

#include "console.h"
#include "declared.h"
#include "graft/page_view.h"

namespace graft::command {
namespace {

void AddUse(MatrixRequest& request, ColumnUse use, const char* option) {
  if (use.name.empty()) return;
  if (const auto earlier = std::ranges::find(request.uses, use.name, &ColumnUse::name);
      earlier != request.uses.end()) {
    if (earlier->role == Role::kIgnored && use.role == Role::kIgnored) return;
    throw Error(fmt::format("{} {}: that column already has another use{}", option, use.name,
                            use.role == Role::kUpperBound
                                ? " (for exact times, give --label and objective=survival:aft)"
                                : ""));
  }
  request.uses.push_back(std::move(use));
}

MatrixRequest RequestFor(const Arguments& arguments, const std::string& path,
                         std::span<const Column> features) {
  MatrixRequest request{.path = path, .paging = arguments.paging};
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
void RequireNames(bool needed, const std::string& path, const char* option) {
  if (!needed) return;
  throw Error(fmt::format("{}: its columns have no names, so {} cannot be used", path, option));
}

Dataset Read(const Arguments& arguments, const MatrixRequest& request, Parameters parameters,
             const Host& host) {
  AddBeneath(arguments.reader_parameters, parameters, *host.registry);
  return Dataset::Read(request, arguments.format, parameters, host);
}

Dataset ReadWithOffset(const Arguments& arguments, MatrixRequest request, const Targets& targets) {
  const std::string& offset = targets.offset;
  AddUse(request, {offset, Role::kBaseMargin}, "--offset");
  Dataset data = Read(arguments, request, Meanings(targets), arguments.host);
  const MatrixInfo& info = data.Info();
  RequireNames(!offset.empty() && info.rows > 0 && info.base_margins.empty(), request.path,
               "--offset");
  if (!AreNamed(info.columns) && !info.columns.empty() && request.path == arguments.subject) {
    RequireNames(!arguments.categorical.empty(), request.path, "--categorical");
    RequireNames(!arguments.ignore.empty(), request.path, "--ignore");
    RequireNames(!arguments.targets.labels.empty(), request.path, "--label");
    RequireNames(!arguments.targets.query.empty(), request.path, "--qid");
  }
  return data;
}

Dataset ReadWithTargets(const Arguments& arguments, MatrixRequest request, const Targets& targets) {
  for (const std::string& label : targets.labels) {
    AddUse(request, {label, targets.named_classes ? Role::kClass : Role::kLabel}, "--label");
  }
  AddUse(request, {targets.lower, Role::kLowerBound}, "--label-lower");
  AddUse(request, {targets.upper, Role::kUpperBound}, "--label-upper");
  AddUse(request, {targets.weight, Role::kWeight, targets.weight_optional}, "--weight");
  AddUse(request, {targets.query, Role::kQuery}, "--qid");
  Dataset data = ReadWithOffset(arguments, request, targets);

  const MatrixInfo& info = data.Info();
  const std::string& path = request.path;
  if (info.rows == 0) throw Error(fmt::format("{}: there are no rows", path));
  if (info.labels.empty() && info.label_bounds.empty()) {
    throw Error(fmt::format("{}: name the column to predict, with --label COL", path));
  }
  RequireNames(!targets.lower.empty() && info.label_bounds.empty(), path, "--label-lower");
  RequireNames(!targets.weight.empty() && !targets.weight_optional && info.weights.empty(), path,
               "--weight");
  RequireNames(!targets.query.empty() && info.queries.empty(), path, "--qid");
  return data;
}

}  // namespace

Dataset ReadTraining(const Arguments& arguments) {
  MatrixRequest request = RequestFor(arguments, arguments.subject, {});
  Targets targets = arguments.targets;
  for (const std::string& name : arguments.categorical) {
    if (std::ranges::count(targets.labels, name) > 0) {
      targets.named_classes = true;
    } else {
      request.uses.push_back({name, Role::kCategory});
    }
  }
  return ReadWithTargets(arguments, request, targets);
}

Dataset ReadFeatures(const Arguments& arguments, std::span<const Column> features,
                     const Targets& targets) {
  MatrixRequest request = RequestFor(arguments, arguments.subject, features);
  if (AreNamed(features)) {
    // These tell a file with no header where the features are not.
    std::vector<std::string> others = targets.labels;
    others.insert(others.end(), {targets.lower, targets.upper, targets.weight, targets.query});
    for (const std::string& name : others) {
      if (name.empty() || name == targets.offset ||
          std::ranges::count(request.uses, name, &ColumnUse::name) > 0)
        continue;
      request.uses.push_back({name, Role::kIgnored, /*optional=*/true});
    }
  }
  return ReadWithOffset(arguments, request, targets);
}

Dataset ReadLabelled(const Arguments& arguments, const std::string& path,
                     std::span<const Column> features, const Targets& targets) {
  return ReadWithTargets(arguments, RequestFor(arguments, path, features), targets);
}

Dataset ReadAsText(const Arguments& arguments, std::span<const std::string> names) {
  const std::string& path = arguments.subject;
  if (std::error_code absent; path == "-" || std::filesystem::is_other(path, absent)) {
    throw Error(
        fmt::format("{}: --keep reads the data twice, so it must be a file, not a pipe", path));
  }
  MatrixRequest request{.path = path, .other_role = Role::kIgnored, .paging = arguments.paging};
  for (const std::string& name : names) request.uses.push_back({name, Role::kCategory});
  Dataset data = Read(arguments, request, {{"missing", "none"}}, Silent(arguments.host));
  for (const std::string& name : names) {
    RequireNames(name.empty() || std::ranges::count(data.Info().columns, name, &Column::name) == 0,
                 path, "--keep");
  }
  return data;
}

std::vector<std::vector<float>> ColumnValues(const Dataset& data, std::span<const size_t> columns,
                                             bool absent_is_zero) {
  std::vector<std::vector<float>> values(columns.size(), std::vector<float>(data.Info().rows));
  for (int64_t index = 0; index < data.Info().pages; ++index) {
    Page raw = data.matrix()->ReadPage(index);
    if (absent_is_zero) raw.absent_is_zero = 1;
    const PageView page(raw);
    for (int64_t row = 0; row < page.rows(); ++row) {
      for (size_t i = 0; i < columns.size(); ++i) {
        values[i][raw.first_row + row] = page.At(row, static_cast<int64_t>(columns[i]));
      }
    }
  }
  return values;
}

std::string CountingRowsFromOne(std::string message) {
  static const std::regex kRow(R"( row (\d+) ((?:is|are|a gradient) .*rows count from) 0)");
  std::smatch parts;
  if (!std::regex_search(message, parts, kRow)) return message;
  return fmt::format("{} row {} {} 1, below any header{}", parts.prefix().str(),
                     std::stoll(parts[1]) + 1, parts.str(2), parts.suffix().str());
}

}  // namespace graft::command
