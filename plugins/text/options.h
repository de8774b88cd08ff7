// The readers' parameters. docs/reference/formats.md says how each "auto" is settled.
#pragma once

#include <cstdint>
#include <string>

#include "graft/declarations.h"

namespace graft::text {

struct CsvOptions {
  std::string separator = "auto";
  std::string decimal = "auto";
  std::string header = "auto";
  std::string footer = "auto";
  std::string empty_rows = "auto";
  int64_t skip_rows = 0;
  std::string missing = "usual";
  std::string comment;

  void Declare(Declarations& declare) {
    declare(separator, "separator",
            "What stands between cells: comma, semicolon, tab, bar, space, or one character.");
    declare(decimal, "decimal", "The decimal mark.").OneOf("auto,point,comma");
    declare(header, "header",
            "Whether the first row names the columns. If not, they go by position: 1 is the first, "
            "and -1 the last.")
        .OneOf("auto,yes,no");
    declare(footer, "footer", "Whether the last line is to be left out, as a row of totals is.")
        .OneOf("auto,yes,no");
    declare(empty_rows, "empty_rows",
            "Whether a row of separators alone is passed over, or kept as a row of missing cells. "
            "By default it is kept unless labels are read.")
        .OneOf("auto,skip,keep");
    declare(skip_rows, "skip_rows", "Lines to pass over at the top.").AtLeast(0);
    declare(missing, "missing",
            "The spellings of a missing cell besides the empty one, separated by commas: usual "
            "stands for NA, null, ? and the like, and none for no others.");
    declare(comment, "comment", "Lines that start with this are passed over.");
  }
};

struct LibsvmOptions {
  int64_t index_base = 0;

  void Declare(Declarations& declare) {
    declare(index_base, "index_base", "The index of the first column.").AtLeast(0).AtMost(1);
  }
};

}  // namespace graft::text
