// What a component asks of its twins on the other ranks. With one rank, these cost nothing.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "graft/context.h"
#include "graft/detail/wire.h"

namespace graft {

// The values below are plain structs, or strings, vectors and tuples of such values.

// Each rank's value, by rank. One that has no rows, and so was not called, gives T{}.
template <class T>
std::vector<T> FromEachRank(Context context, T own) {
  std::vector<T> all;
  if (context.ranks() <= 1) {
    all.push_back(std::move(own));
    return all;
  }
  for (const std::string_view part : context.Gather(wire::Pack(std::move(own)))) {
    all.push_back(wire::Unpack<T>(part));
  }
  return all;
}

// Each rank's items, in rank order.
template <class T>
std::vector<T> Concatenated(Context context, std::vector<T> own) {
  std::vector<T> all;
  for (const std::vector<T>& part : FromEachRank(context, std::move(own))) {
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

// What holds of all the rows, from what holds of this rank's. T{} stands for no rows, and
// a.Merge(b) adds the rows of `b` after those of `a`.
template <class T>
T OverAllRows(Context context, T own) {
  if (!context.shares_rows()) return own;
  T all{};
  for (const T& part : FromEachRank(context, std::move(own))) all.Merge(part);
  return all;
}

// For a size that the ranks must agree on.
inline int64_t LeastOfAll(Context context, int64_t own) {
  for (const std::optional<int64_t>& other : FromEachRank(context, std::optional(own))) {
    own = std::min(own, other.value_or(own));
  }
  return own;
}

// Where one rank's items lie among those of all.
struct Share {
  int64_t first = 0;
  int64_t count = 0;
  int64_t total = 0;

  int64_t end() const { return first + count; }
};

// From how many this rank has.
inline Share ShareOf(Context context, int64_t count) {
  Share share{0, count, 0};
  for (int rank = 0; const int64_t part : FromEachRank(context, count)) {
    if (rank++ == context.rank()) share.first = share.total;
    share.total += part;
  }
  return share;
}

// The same for rows, or groups of them, of which each rank has all unless the split is by rows.
inline Share ShareOfRows(Context context, int64_t count) {
  return context.shares_rows() ? ShareOf(context, count) : Share{0, count, count};
}

// This rank's block, when `total` items are cut into blocks of about equal size.
inline Share EvenShare(Context context, int64_t total) {
  const int64_t first = total * context.rank() / context.ranks();
  return {first, total * (context.rank() + 1) / context.ranks() - first, total};
}

}  // namespace graft
