// Divides a file's records among the ranks, so that each reads about its own share of the bytes.
//
// As with pieces, a rank can only guess where its first record starts. So each skims its share, and
// the rare one that did not begin where the one before it ended skims again.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "dictionary.h"
#include "pieces.h"

namespace graft::text {

// Passes over a piece's records for as long as goes_on(the record's query id, or nothing) holds,
// and returns their extent.
using GoesOn = std::function<bool(std::string_view id)>;
using Walk = std::function<Extent(const Piece&, const GoesOn&)>;

// This rank's part of `body`. Neighbouring rows of one query stay together.
Extent OwnRecords(Context context, Pieces& pieces, Extent body, const Walk& walk);

// Throws if another rank has any of these ids.
void RequireWholeQueries(Context context, const Dictionary& ids, const std::string& file);

}  // namespace graft::text
