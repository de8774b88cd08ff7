// Rows in groups, such as the documents of a query. The work is shared out by row, so it is as
// quick for one huge group as for many small ones.
//
//   const Groups groups(context, rows);
//   const Buffer<double> clicks = SumGroups(groups, ReadFrom<float>{labels});
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "graft/buffer.h"
#include "graft/detail/indices.h"
#include "graft/sdk/rows.h"
#include "graft/sdk/scan.h"

namespace graft {

struct RowRange {
  uint32_t begin;
  uint32_t end;
  GRAFT_HD uint32_t size() const { return end - begin; }
  // Up to `count` rows, after the first `skipped`.
  GRAFT_HD RowRange Part(int64_t skipped, int64_t count) const {
    const int64_t first = begin + skipped;
    return {static_cast<uint32_t>(first), static_cast<uint32_t>(Min<int64_t>(first + count, end))};
  }
};

// What a kernel sees of Groups.
struct GroupsView {
  const int64_t* starts;
  const uint32_t* group_of;  // by row

  GRAFT_HD RowRange operator[](int64_t group) const {
    return {static_cast<uint32_t>(starts[group]), static_cast<uint32_t>(starts[group + 1])};
  }
  GRAFT_HD RowRange Around(int64_t row) const { return (*this)[group_of[row]]; }
  // A row's number within its group.
  GRAFT_HD int64_t Position(int64_t row) const { return row - starts[group_of[row]]; }
};

inline bool HasGroups(const Rows& rows) { return !View<const int64_t>(rows.groups).empty(); }

struct GroupSizes {
  uint32_t largest = 0;
  uint64_t squares = 0;  // their sum

  GRAFT_HD void Merge(const GroupSizes& other) {
    largest = Max(largest, other.largest);
    squares += other.squares;
  }
};

namespace detail {

// Fills in `group_of`.
inline GroupSizes IndexGroups(Context context, GroupsView groups, uint32_t count,
                              uint32_t* group_of, int64_t rows) {
  ForEachBatch(context, rows, [=] GRAFT_HD(int64_t first, int64_t length) {
    uint32_t group = PartitionPoint(0U, count, [=](uint32_t g) { return groups[g].end <= first; });
    for (int64_t row = first; row < first + length; ++row) {
      if (row == groups[group].end) ++group;
      group_of[row] = group;
    }
  });
  return Reduce<GroupSizes>(context, count, [=] GRAFT_HD(int64_t group) {
    const uint32_t size = groups[group].size();
    return GroupSizes{size, uint64_t{size} * size};
  });
}

}  // namespace detail

// It owns its arrays, so an objective may keep it from Start on.
class Groups {
 public:
  Groups(Context context, const Rows& rows) : Groups(context, RowCount(rows), StartsOf(rows)) {}

  // All this rank's rows as one group.
  static Groups Whole(Context context, int64_t rows) {
    const int64_t starts[] = {0, rows};
    return {context, rows, View(starts, 2)};
  }

  Context context() const { return context_; }
  int64_t rows() const { return group_of_.size(); }
  int64_t count() const { return starts_.size() - 1; }
  const GroupSizes& sizes() const { return sizes_; }
  // Where the ranks hold different rows, these three take in the others'.
  int64_t first_row() const { return first_row_; }
  int64_t total_count() const { return total_count_; }
  uint32_t largest() const { return largest_; }
  GroupsView view() const { return {starts_.data(), group_of_.data()}; }
  // Waits for the device.
  std::vector<int64_t> Starts() const { return starts_.Download(); }

 private:
  static View<const int64_t> StartsOf(const Rows& rows) {
    if (!HasGroups(rows)) {
      throw Error(
          "ranking needs the rows in groups: name the column of query ids with --qid, "
          "or write qid: in a LIBSVM file");
    }
    return rows.groups;
  }

  Groups(Context context, int64_t rows, View<const int64_t> starts)
      : context_(context), starts_(context, starts.rows()), group_of_(context, rows) {
    if (rows > std::numeric_limits<uint32_t>::max())
      throw Error("there are 2^32 rows or more: use fewer");
    context.Copy(starts_.data(), starts.data(), starts.rows());
    sizes_ = detail::IndexGroups(context, view(), static_cast<uint32_t>(count()), group_of_.data(),
                                 rows);
    first_row_ = ShareOfRows(context, rows).first;
    total_count_ = ShareOfRows(context, count()).total;
    largest_ = OverAllRows(context, sizes_).largest;
  }

  Context context_;
  Buffer<int64_t> starts_;
  Buffer<uint32_t> group_of_;
  GroupSizes sizes_;
  int64_t first_row_ = 0;
  int64_t total_count_ = 0;
  uint32_t largest_ = 0;
};

// A group weighs what each of its rows does. Gives the sum over groups, or throws if rows differ.
inline double TotalGroupWeight(const Groups& groups, const Rows& rows) {
  const View<const float> weights = rows.weights;
  if (weights.empty()) return static_cast<double>(groups.total_count());
  const Context context = groups.context();
  const GroupsView view = groups.view();
  const int64_t odd = FindFirst(context, groups.rows(), [=] GRAFT_HD(int64_t row) {
    return weights(row) != weights(view.Around(row).begin);
  });
  if (odd != Least::kNone) {
    RefuseRow(rows, odd, "weight", NumberText(Fetch(context, &weights(odd))),
              "the earlier rows of its query weigh " +
                  NumberText(Fetch(context, &weights(odd - 1))) + ", and a query has one weight");
  }
  return Sum(context, groups.count(),
             [=] GRAFT_HD(int64_t group) { return weights(view[group].begin); });
}

namespace detail {

template <class T>
struct SinceStart {
  T total{};
  bool started = false;  // whether a group's first row is among these

  GRAFT_HD void Merge(const SinceStart& next) {
    if (next.started) *this = {{}, true};
    total.Merge(next.total);
  }
};

}  // namespace detail

// As Scan, but the total starts afresh with each group.
template <Mergeable T, class Term, class Visit>
void ScanGroups(const Groups& groups, const Term& term, const Visit& visit) {
  using detail::SinceStart;
  const GroupsView view = groups.view();
  Scan<SinceStart<T>>(
      groups.context(), groups.rows(),
      [=] GRAFT_HD(int64_t row) { return SinceStart<T>{term(row), view.Position(row) == 0}; },
      [=] GRAFT_HD(int64_t row, const SinceStart<T>& so_far) { visit(row, so_far.total); },
      groups.first_row());
}

// Each group's sum of term(row).
template <class Term>
Buffer<double> SumGroups(const Groups& groups, const Term& term) {
  Buffer<double> storage(groups.context(), groups.count());
  double* sums = storage.data();
  const GroupsView view = groups.view();
  ScanGroups<Total>(
      groups, [=] GRAFT_HD(int64_t row) { return Total{static_cast<double>(term(row))}; },
      [=] GRAFT_HD(int64_t row, Total so_far) {
        if (row + 1 == view.Around(row).end) sums[view.group_of[row]] = so_far.value;
      });
  return storage;
}

}  // namespace graft
