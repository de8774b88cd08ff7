// Puts each group's rows in falling order of a score. Rows that tie keep their own order.
//
// A group has the same range of places as of rows. With groups of 2 and 3 rows:
//
//   row           0  1 | 2  3  4
//   score         5  8 | 1  7  1
//   order[place]  1  0 | 3  2  4
#pragma once

#include <cstdint>
#include <utility>

#include "graft/buffer.h"
#include "graft/detail/indices.h"
#include "graft/sdk/groups.h"
#include "graft/sdk/sort.h"

namespace graft {

// What a kernel sees of an Order.
struct OrderView {
  static constexpr int kRowBits = 32;
  const uint64_t* keys;  // by place: what sorts, above the row's number

  GRAFT_HD uint32_t operator[](int64_t place) const { return static_cast<uint32_t>(keys[place]); }
  GRAFT_HD bool Tied(int64_t a, int64_t b) const { return (keys[a] ^ keys[b]) >> kRowBits == 0; }
  GRAFT_HD bool EndsTie(int64_t place, RowRange group) const {
    return place + 1 == group.end || !Tied(place, place + 1);
  }

  // The places in `group` that have this one's score.
  GRAFT_HD RowRange Ties(int64_t place, RowRange group) const {
    const auto here = static_cast<uint32_t>(place);
    RowRange ties{here, here + 1};
    if (here != group.begin && Tied(here - 1, here)) {
      ties.begin = PartitionPoint(group.begin, here, [&](uint32_t i) { return !Tied(i, here); });
    }
    if (!EndsTie(here, group)) {
      ties.end = PartitionPoint(here, group.end, [&](uint32_t i) { return Tied(i, here); });
    }
    return ties;
  }
};

namespace detail {

// A key's place in its group is the number of lower ones there.
inline void CountWithin(const Groups& groups, Buffer<uint64_t>& keys, Buffer<uint64_t>& spare) {
  constexpr int64_t kSteps = 16;
  spare.Resize(groups.rows());
  const GroupsView view = groups.view();
  const uint64_t* from = keys.data();
  uint64_t* to = spare.data();
  const auto move = [=] GRAFT_HD(int64_t row) {
    const RowRange group = view.Around(row);
    int64_t place = group.begin;
    for (int64_t other = group.begin; other < group.end; ++other)
      place += from[other] < from[row] ? 1 : 0;
    to[place] = from[row];
  };
  ForEach(groups.context(), groups.rows(), move, kSteps);
  std::swap(keys, spare);
}

// Brings each group's keys together again, and keeps their order.
inline void Regroup(const Groups& groups, Buffer<uint64_t>& keys, Buffer<uint64_t>& spare) {
  const Context context = groups.context();
  const uint32_t* group_of = groups.view().group_of;
  const OrderView overall{keys.data()};
  Buffer<uint64_t> by_group(context, groups.rows());
  uint64_t* to = by_group.data();
  ForEach(context, groups.rows(), [=] GRAFT_HD(int64_t place) {
    to[place] = uint64_t{group_of[overall[place]]} << OrderView::kRowBits | place;
  });
  Sort(context, by_group, spare, OrderView::kRowBits);
  to = by_group.data();
  ForEach(context, groups.rows(), [=] GRAFT_HD(int64_t place) {
    to[place] = overall.keys[static_cast<uint32_t>(to[place])];
  });
  std::swap(keys, by_group);
}

}  // namespace detail

class Order {
 public:
  explicit Order(Context context) : keys_(context), spare_(context) {}

  // `scores` has one for each row. The view lasts until the next call.
  OrderView Rank(const Groups& groups, const float* scores) {
    constexpr uint64_t kMostSteps = 256;  // a row. Up to here, counting is quicker than sorting.
    keys_.Resize(groups.rows());
    uint64_t* keys = keys_.data();
    ForEach(groups.context(), groups.rows(), [=] GRAFT_HD(int64_t row) {
      keys[row] = uint64_t{~SortKey(scores[row])} << OrderView::kRowBits | row;
    });
    if (groups.sizes().squares <= kMostSteps * groups.rows()) {
      detail::CountWithin(groups, keys_, spare_);
    } else {
      Sort(groups.context(), keys_, spare_, OrderView::kRowBits);
      if (groups.count() > 1) detail::Regroup(groups, keys_, spare_);
    }
    return view();
  }

  OrderView view() const { return {keys_.data()}; }

 private:
  Buffer<uint64_t> keys_;
  Buffer<uint64_t> spare_;
};

// For each place, those that tie with it.
inline Buffer<RowRange> FindTies(const Groups& groups, OrderView order) {
  Buffer<RowRange> storage(groups.context(), groups.rows());
  RowRange* ties = storage.data();
  const GroupsView view = groups.view();
  ForEach(groups.context(), groups.rows(),
          [=] GRAFT_HD(int64_t place) { ties[place] = order.Ties(place, view.Around(place)); });
  return storage;
}

}  // namespace graft
