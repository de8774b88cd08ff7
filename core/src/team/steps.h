// The ways in which the core's own work involves the other ranks.
#pragma once

#include <algorithm>
#include <optional>
#include <tuple>
#include <type_traits>
#include <vector>

#include "float_environment.h"
#include "graft/dmatrix.h"
#include "graft/ranks.h"
#include "graft/team.h"
#include "graft/tree.h"
#include "team/exchange.h"

namespace graft {

inline auto Members(Column& column) {
  return std::tie(column.name, column.categorical, column.categories);
}

inline auto Members(Tree& tree) {
  auto& [output, leaf_size, left, right, feature, threshold, missing_left, category_offsets,
         categories, values, gain, cover] = tree;
  return std::tie(output, leaf_size, left, right, feature, threshold, missing_left,
                  category_offsets, categories, values, gain, cover);
}

// How a call of the host's is run: under Team::Together, and in the default floating-point mode.
template <class Work>
auto Jointly(const Team& team, const Work& work) {
  const DefaultFloatEnvironment environment;
  if (team.size() == 1) return work();
  if constexpr (std::is_void_v<decltype(work())>) {
    team.Together(work);
  } else {
    std::optional<decltype(work())> result;
    team.Together([&] { result.emplace(work()); });
    return std::move(result).value();
  }
}

// The ranks that a prediction involves.
inline Team Predicting(const Team& team) { return team.Divides(Split::kColumns) ? team : Team(); }

// Does `work` on the ranks that have rows, so that no component need cope with none. The other
// ranks get the result of the first of those. It does not nest.
template <class Work>
auto WhereThereAreRows(const Team& team, int64_t rows, const Work& work) {
  using Result = decltype(work());
  if (!team.Divides(Split::kRows)) return work();
  Exchange& exchange = *Exchange::Of(team);
  if constexpr (std::is_void_v<Result>) {
    if (rows == 0) return static_cast<void>(exchange.StandBy());
    work();
    exchange.Finish([] { return ""; });
  } else {
    if (rows == 0) return wire::Unpack<Result>(exchange.StandBy());
    Result result = work();
    exchange.Finish([&] { return wire::Pack(result); });
    return result;
  }
}

inline bool OnAnyRank(Context context, bool holds) {
  const std::vector<char> all = FromEachRank<char>(context, holds ? 1 : 0);
  return std::ranges::count(all, 1) > 0;
}

// Of something that may hold of any row.
inline bool OfAnyRow(Context context, bool holds) {
  return context.shares_rows() ? OnAnyRank(context, holds) : holds;
}

}  // namespace graft
