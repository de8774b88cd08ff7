#include "csv_uses.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "roles.h"

namespace graft::text {
namespace {

using Columns = std::vector<int64_t>;

[[noreturn]] void RejectAbsent(const CsvLayout& layout, const std::string& wanted) {
  constexpr size_t kMostListed = 30;
  std::vector<std::string> listed;
  for (const std::string& name : layout.names) {
    if (listed.size() < kMostListed) listed.push_back(Quote(name));
  }
  if (layout.names.size() > kMostListed) {
    listed.push_back(fmt::format("and {} more", layout.names.size() - kMostListed));
  }
  std::string_view way;
  if (AsPosition(wanted)) {
    way = "; to go by position pass header=no, and skip_rows=1 if this is not data";
  } else if (layout.names.size() == 1) {
    way = "; if that is several names, pass what parts them, as in separator=space";
  }
  Fail(layout.top, "no column is named {} (the header has {}{})", Quote(wanted),
       fmt::join(listed, ", "), way);
}

std::map<std::string_view, int64_t> IndexNames(const CsvLayout& layout) {
  std::map<std::string_view, int64_t> columns;
  for (int64_t column = 0; column < layout.dialect.width; ++column) {
    const std::string& name = layout.names[column];
    if (!IsPlainText(name)) {
      Fail(layout.top, "the name {} is not UTF-8 (save the file as UTF-8)", Quote(name));
    }
    if (!name.empty() && !columns.emplace(name, column).second) {
      Fail(layout.top,
           "columns {} and {} are both named {} (give each its own name; or pass header=no if this "
           "row is data, or skip_rows if the header is further down)",
           columns[name] + 1, column + 1, Quote(name));
    }
  }
  return columns;
}

// Exact names go first. The other uses choose among what is left, in any letter case.
Columns LocateByName(const CsvLayout& layout, std::span<const ColumnUse> uses) {
  const std::map<std::string_view, int64_t> exact = IndexNames(layout);
  std::map<std::string_view, int64_t> left = exact;
  for (const ColumnUse& use : uses) left.erase(use.name);
  std::map<std::string, Columns> alike;
  for (const auto& [name, column] : left) alike[Folded(name)].push_back(column);

  Columns columns;
  for (const ColumnUse& use : uses) {
    const auto found = exact.find(use.name);
    const Columns matches = found != exact.end() ? Columns{found->second} : alike[Folded(use.name)];
    if (matches.size() > 1) {
      Fail(layout.top, "{} may mean column {} or {} (spell it exactly as one of them)",
           Quote(use.name), Quote(layout.names[matches[0]]), Quote(layout.names[matches[1]]));
    }
    if (matches.empty() && !use.optional) RejectAbsent(layout, use.name);
    columns.push_back(matches.empty() ? kNoColumn : matches[0]);
  }
  return columns;
}

int64_t ColumnAt(const CsvLayout& layout, const std::string& name) {
  const int64_t width = layout.dialect.width;
  const int64_t position = AsPosition(name).value_or(0);
  // A separator at the end of every row must not make -1 the nothing that follows it.
  const int64_t end = width > 1 && IsBlank(layout.sample, width - 1) ? width - 1 : width;
  const int64_t column = position < 0 ? end + position : position - 1;
  return column >= 0 && column < width ? column : kNoColumn;
}

Columns LocateByPosition(const CsvLayout& layout, std::span<const ColumnUse> uses) {
  Columns columns;
  for (const ColumnUse& use : uses) {
    columns.push_back(ColumnAt(layout, use.name));
    if (columns.back() != kNoColumn || use.optional) continue;
    Fail(layout.top,
         "there is no column {}: the file has no header, so give a position, from 1 to {} or from "
         "-1 for the last (or pass header=yes if this row holds the names)",
         Quote(use.name), layout.dialect.width);
  }
  return columns;
}

// A file with no header, for a model. It is laid out as the training file was, or else holds only
// the columns that are needed, in the same order: as one to predict does that lacks the label.
class ModelLocator {
 public:
  ModelLocator(const CsvLayout& layout, std::span<const ColumnUse> uses)
      : layout_(layout), uses_(uses), width_(layout.dialect.width) {
    for (size_t i = 0; i < uses.size(); ++i) {
      if (!uses[i].optional && uses[i].role != Role::kIgnored) needed_.push_back(i);
    }
  }

  Columns Locate() const {
    if (std::optional<Columns> columns = AsInTraining()) return *columns;
    if (std::optional<Columns> columns = Packed()) return *columns;
    for (const size_t i : needed_) {
      if (!IsFeature(uses_[i].role)) LocateByPosition(layout_, uses_.subspan(i, 1));
    }
    Fail(layout_.top,
         "the file has {} columns and no header, but the model has {} (give it just those, or lay "
         "it out as the training file was; and pass --ignore for a last column that is not the "
         "label)",
         width_, std::ranges::count_if(uses_, IsFeature, &ColumnUse::role));
  }

 private:
  bool HoldsOnlyNeeded() const { return std::ssize(needed_) == width_; }

  // Positions are taken as they are. Features that have names fill the other columns, in order.
  std::optional<Columns> AsInTraining() const {
    Columns columns(uses_.size(), kNoColumn);
    std::set<int64_t> taken;
    std::vector<size_t> named;
    for (size_t i = 0; i < uses_.size(); ++i) {
      const ColumnUse& use = uses_[i];
      if (use.optional && HoldsOnlyNeeded()) continue;
      columns[i] = ColumnAt(layout_, use.name);
      if (columns[i] != kNoColumn) {
        if (!taken.insert(columns[i]).second && HoldsOnlyNeeded()) return std::nullopt;
      } else if (IsFeature(use.role) && !AsPosition(use.name)) {
        named.push_back(i);
      } else if (!use.optional) {
        return std::nullopt;
      }
    }
    if (named.empty()) return IsTooWide(taken) ? std::nullopt : std::optional(columns);
    if (std::ssize(taken) + std::ssize(named) != width_) return std::nullopt;
    for (int64_t column = 0, next = 0; column < width_; ++column) {
      if (!taken.contains(column)) columns[named[next++]] = column;
    }
    return columns;
  }

  // One column past those that are known may be the label. A request for text alone is no model's.
  bool IsTooWide(const std::set<int64_t>& taken) const {
    return std::ranges::count(uses_, Role::kNumber, &ColumnUse::role) > 0 && !taken.empty() &&
           *taken.rbegin() + 2 < width_;
  }

  std::optional<Columns> Packed() const {
    if (!HoldsOnlyNeeded()) return std::nullopt;
    std::map<std::pair<bool, int64_t>, size_t> in_order;  // those from the end come last
    for (const size_t i : needed_) {
      const std::optional<int64_t> position = AsPosition(uses_[i].name);
      if (!position || !in_order.emplace(std::pair(*position < 0, *position), i).second) {
        return std::nullopt;
      }
    }
    Columns columns(uses_.size(), kNoColumn);
    for (int64_t column = 0; const auto& [position, use] : in_order) columns[use] = column++;
    return columns;
  }

  const CsvLayout& layout_;
  std::span<const ColumnUse> uses_;
  int64_t width_;
  std::vector<size_t> needed_;
};

}  // namespace

std::vector<int64_t> LocateUses(const CsvLayout& layout, const MatrixRequest& request) {
  if (layout.has_header) return LocateByName(layout, request.uses);
  if (IsForModel(request)) return ModelLocator(layout, request.uses).Locate();
  return LocateByPosition(layout, request.uses);
}

}  // namespace graft::text
