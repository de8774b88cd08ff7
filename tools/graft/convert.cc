// `graft convert`.
#include <fmt/core.h>

#include "commands.h"
#include "console.h"
#include "destination.h"
#include "graft/binary.h"
#include "reading.h"

namespace graft::command {

void Convert(const Arguments& arguments) {
  if (!arguments.parameters.empty()) {
    throw Error(fmt::format("no reader has the parameter \"{}\" (see `graft convert --help`)",
                            arguments.parameters.front().first));
  }
  CheckDestination("--output", arguments.output, arguments);
  const auto [data, targets] = ReadAllColumns(arguments);
  Notes notes{{"graft.converted", "yes"}};  // So a note that is absent means the default.
  Remember(targets, notes);
  Save(data, arguments.output, /*device=*/{}, arguments.host, notes);

  const MatrixInfo& info = data.Info();
  Log(LogLevel::kInfo,
      fmt::format("saved {}: {} rows of {} features{}", arguments.output, info.rows,
                  info.columns.size(), HasLabels(info) ? "" : ", with no labels"));
  if (!arguments.output.ends_with(".graft")) {
    Log(LogLevel::kWarning,
        "the name does not end in .graft, so read the file with --format graft");
  }
}

}  // namespace graft::command
