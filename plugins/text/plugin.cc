#include "graft/sdk/plugin.h"

#include "csv_matrix.h"
#include "libsvm_matrix.h"

GRAFT_PLUGIN(plugin) {
  plugin.Add<graft::text::CsvMatrix>({.name = "csv",
                                      .aliases = ".csv,.tsv,.tab,.psv",
                                      .device = "",
                                      .help = "Reads a table of text, such as CSV or TSV."});
  plugin.Add<graft::text::LibsvmMatrix>({.name = "libsvm",
                                         .aliases = ".svm,.libsvm",
                                         .device = "",
                                         .help = "Reads lines of a label and index:value pairs."});
}
