#include "ranks.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <vector>

#include "console.h"
#include "graft/detail/wire.h"
#include "graft/internal/agreement.h"

namespace graft::command {
namespace {

namespace po = boost::program_options;

// Empty if the option is not given, or is a switch that is off.
std::string TextOf(const po::variable_value& option) {
  const boost::any& value = option.value();
  if (const auto* text = boost::any_cast<std::string>(&value)) return *text;
  if (const auto* list = boost::any_cast<std::vector<std::string>>(&value))
    return fmt::to_string(fmt::join(*list, ","));
  if (const auto* count = boost::any_cast<int64_t>(&value)) return fmt::to_string(*count);
  if (const auto* share = boost::any_cast<double>(&value)) return fmt::to_string(*share);
  const auto* on = boost::any_cast<bool>(&value);
  return on != nullptr && *on ? "true" : "";
}

}  // namespace

void JoinRanks(const po::variables_map& given, Host& host) {
  if (!given.contains("collective")) return;
  const Split split = TextOf(given["split"]) == "columns" ? Split::kColumns : Split::kRows;
  host.team = Team(TextOf(given["collective"]), split, {}, host.registry);
  if (host.team.rank() > 0) Mute();
}

void CheckRanks(const po::variables_map& given, const Arguments& arguments) {
  const std::string split = TextOf(given["split"]);
  if (!split.empty() && split != "rows" && split != "columns") {
    throw Error(fmt::format("--split {}: give rows or columns", split));
  }
  if (!given.contains("collective") && (!split.empty() || IsOfEachRank(arguments.subject))) {
    throw Error(fmt::format("{} needs --collective, as in --collective mpi",
                            split.empty() ? "{rank}" : "--split"));
  }
  const std::set<std::string> of_a_rank{"cache",      "config", "memory-limit",
                                        "plugin-dir", "split",  "threads"};
  Parameters options;
  for (const auto& [name, value] : given) {
    if (!of_a_rank.contains(name) && !TextOf(value).empty())
      options.emplace_back("--" + name, TextOf(value));
  }
  RequireSameOnAll(arguments.host.team, options);
}

void LeaveRanks(const Team& team, bool succeeded) noexcept {
  using Warnings = std::vector<std::string>;
  if (team.size() == 1) return;
  try {
    const std::vector<std::string> all =
        team.Gather(wire::Pack(succeeded ? WarningsSoFar() : Warnings()));
    auto said = wire::Unpack<Warnings>(all[0]);
    for (int rank = 1; rank < team.size(); ++rank) {
      for (const std::string& warning : wire::Unpack<Warnings>(all[rank])) {
        if (std::ranges::count(said, warning) > 0) continue;
        Log(LogLevel::kWarning, fmt::format("rank {}: {}", rank, warning));
        said.push_back(warning);
      }
    }
  } catch (const std::exception& error) {
    if (succeeded) Log(LogLevel::kWarning, error.what());
  }
}

int64_t CountAllRows(const Team& team, int64_t own) {
  if (!team.Divides(Split::kRows)) return own;
  int64_t total = 0;
  for (const std::string& count : team.Gather(wire::Pack(own)))
    total += wire::Unpack<int64_t>(count);
  return total;
}

TextOfRows::TextOfRows(const Arguments& arguments, Destination& out)
    : team_(arguments.host.team),
      joined_(team_.Divides(Split::kRows) && !IsOfEachRank(arguments.output)),
      out_(out) {}

void TextOfRows::Write(std::string_view text) {
  if (starts_a_file()) return out_.Write(text);
  held_ += text;
}

void TextOfRows::Finish() {
  constexpr size_t kChunkBytes = 16 << 20;
  for (int rank = 1; joined_ && rank < team_.size(); ++rank) {
    for (std::string_view left = rank == team_.rank() ? held_ : std::string_view();;) {
      const std::string_view own = left.substr(0, kChunkBytes);
      left.remove_prefix(own.size());
      const std::string chunk = team_.Gather(own)[rank];
      out_.Write(chunk);
      if (chunk.size() < kChunkBytes) break;
    }
  }
  out_.Finish();
}

}  // namespace graft::command
