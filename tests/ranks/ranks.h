// Ranks that are threads of one process, over a Collective of the host's own; and their shares.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "graft/host.h"
#include "training/tables.h"

namespace graft::test {

using Work = std::function<void(const Host& host, int rank)>;

// Runs `work` on each rank, and returns each one's error, or nothing.
std::vector<std::string> ErrorsOnRanks(int ranks, Split split, const Work& work);
// Expects none.
void OnRanks(int ranks, Split split, const Work& work);

Table RowsOf(const Table& table, int64_t begin, int64_t end);
// Only a table that is `labelled` has the labels and the other fields.
Table ColumnsOf(const Table& table, int64_t begin, int64_t end, bool labelled);

// Uneven shares, in rank order. By rows, queries stay whole and rank 1 of several has nothing.
Table ShareOf(const Table& table, Split split, int rank, int ranks);

}  // namespace graft::test
