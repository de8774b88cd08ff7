// The command as one of the ranks of a job. Rank 0 speaks for them all.
#pragma once

#include <boost/program_options/variables_map.hpp>
#include <cstdint>
#include <string>
#include <string_view>

#include "destination.h"
#include "graft/host.h"

namespace graft::command {

// Sets the host's team, if --collective is `given`.
void JoinRanks(const boost::program_options::variables_map& given, Host& host);

// Throws unless the options that bear on the ranks make sense, and all ranks have the same.
void CheckRanks(const boost::program_options::variables_map& given, const Arguments& arguments);

// The last step of every rank, whether or not it `succeeded`. If it did, rank 0 adds the warnings
// that only other ranks had. No rank ends before rank 0 has spoken, as the launcher would kill it.
void LeaveRanks(const Team& team, bool succeeded) noexcept;

// Whether each rank has a file of its own there.
inline bool IsOfEachRank(std::string_view path) {
  return path.find("{rank}") != std::string_view::npos;
}

// From this rank's.
int64_t CountAllRows(const Team& team, int64_t own);

// Text about each rank's rows. Unless each has a file of its own, rank 0 writes it all, in order.
class TextOfRows {
 public:
  TextOfRows(const Arguments& arguments, Destination& out);

  bool starts_a_file() const { return !joined_ || team_.rank() == 0; }
  void Write(std::string_view text);
  void Finish();

 private:
  Team team_;
  bool joined_;
  Destination& out_;
  std::string held_;  // until this rank's turn
};

}  // namespace graft::command
