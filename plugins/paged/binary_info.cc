#include "paged/binary_info.h"

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "graft/detail/fail.h"
#include "graft/detail/roles.h"

namespace graft::paged {
namespace {

using binary::Section;
using binary::Tag;

template <class T>
View<const T> ArrayOf(const BinaryFile& file, Tag tag, BinaryFile::Window& window) {
  const auto section = std::ranges::find(file.sections(), tag, &Section::tag);
  if (section == file.sections().end()) return {};
  return {file.Fetch<T>(*section, 0, section->items(), window).data(), section->rows,
          section->columns};
}

std::vector<std::string> StringsOf(const BinaryFile& file, Tag tag) {
  BinaryFile::Window window;
  const View<const char> bytes = ArrayOf<char>(file, tag, window);
  std::string_view rest(bytes.data(), bytes.rows() * bytes.columns());
  file.Require(rest.empty() || rest.back() == '\0', "a name has no end");
  std::vector<std::string> strings;
  while (!rest.empty()) rest.remove_prefix(strings.emplace_back(rest.data()).size() + 1);
  return strings;
}

std::vector<Column> ColumnsOf(const BinaryFile& file) {
  BinaryFile::Window window;
  const auto records = ArrayOf<binary::ColumnRecord>(file, Tag::kColumns, window);
  std::vector<std::string> names = StringsOf(file, Tag::kNames);
  const std::vector<std::string> categories = StringsOf(file, Tag::kCategories);
  file.Require(records.columns() == 1 && records.rows() == std::ssize(names),
               "its columns and their names do not agree");
  std::vector<Column> columns;
  columns.reserve(names.size());
  for (std::span rest = categories; std::string & name : names) {
    const auto [categorical, count] = records(std::ssize(columns));
    file.Require(count >= 0 && count <= std::ssize(rest), "a column's categories are absent");
    columns.push_back({std::move(name), categorical != 0, {rest.begin(), rest.begin() + count}});
    rest = rest.subspan(count);
  }
  return columns;
}

// What the file lacks that a use with this role would give, or nothing.
std::string_view Lacking(Role role, const RowInfo& info) {
  switch (role) {
    case Role::kLabel:
    case Role::kClass:
      return info.labels.empty() ? "labels" : "";
    case Role::kWeight:
      return info.weights.empty() ? "weights" : "";
    case Role::kQuery:
      return info.queries.empty() ? "query ids" : "";
    case Role::kBaseMargin:
      return info.base_margins.empty() ? "offsets" : "";
    case Role::kLowerBound:
    case Role::kUpperBound:
      return info.label_bounds.empty() ? "label bounds" : "";
    default:
      return "";
  }
}

bool CanServe(const Column& column, Role role, Role other_role) {
  if (role == Role::kNumber) return column.categories.empty();
  if (role == Role::kCategory) return column.categorical;
  // Whoever names all the columns that it wants also picks them out.
  return role == Role::kFeature || (role == Role::kIgnored && other_role == Role::kIgnored);
}

}  // namespace

MatrixInfo BinaryInfo::Read(const BinaryFile& file, int64_t rows) {
  const auto read = [&]<class T>(View<const T>& field, Tag tag, int64_t wanted) {
    field = ArrayOf<T>(file, tag, windows_.emplace_back());
    if (field.empty()) field = {};
    file.Require(field.empty() || field.rows() == wanted, "a field is of the wrong length");
  };
  MatrixInfo info;
  info.rows = rows;
  info.columns = ColumnsOf(file);
  info.classes = StringsOf(file, Tag::kClasses);
  read(info.labels, Tag::kLabels, rows);
  read(info.weights, Tag::kWeights, rows);
  read(info.base_margins, Tag::kBaseMargins, rows);
  read(info.label_bounds, Tag::kLabelBounds, rows);
  read(info.queries, Tag::kQueries, rows);
  read(info.feature_weights, Tag::kFeatureWeights, std::ssize(info.columns));
  notes_ = StringsOf(file, Tag::kNotes);
  file.Require(notes_.size() % 2 == 0, "a note has no value");
  for (const std::string& text : notes_) note_list_.push_back(text.c_str());
  note_list_.push_back(nullptr);
  return info;
}

void CheckUses(const MatrixRequest& request, const MatrixInfo& info) {
  const auto refuse = [&](std::string_view fault) {
    Fail(
        "{}: {}; a binary matrix keeps the roles that its columns had when it was made (convert "
        "the data again, with the roles that are wanted)",
        request.path, fault);
  };
  std::unordered_map<std::string_view, const Column*> named;
  for (const Column& column : info.columns) {
    if (!column.name.empty()) named.emplace(column.name, &column);
  }
  for (const auto& [name, role, optional] : request.uses) {
    if (const auto found = named.find(name); found != named.end()) {
      if (CanServe(*found->second, role, request.other_role)) continue;
      refuse(fmt::format("the column \"{}\" is a feature, of {}", name,
                         found->second->categorical ? "categories" : "numbers"));
    }
    if (optional || info.rows == 0) continue;
    if (const std::string_view lacking = Lacking(role, info); !lacking.empty()) {
      refuse(fmt::format("it has no {} to stand for \"{}\"", lacking, name));
    }
    const bool feature = IsFeature(role);
    if (feature && !named.empty()) refuse(fmt::format("no feature is named \"{}\"", name));
  }
}

}  // namespace graft::paged
