// Reads data files, telling the reader what to make of each column.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "commands.h"
#include "graft/dataset.h"

namespace graft::command {

struct DataFile {
  Dataset data;
  Targets targets;  // those of the options, or those that a binary file notes
};

inline bool HasLabels(const RowInfo& info) {
  return !info.labels.empty() || !info.label_bounds.empty();
}

// Every column that no option names is a feature. The second needs labels.
DataFile ReadAllColumns(const Arguments& arguments);
DataFile ReadTraining(const Arguments& arguments);

// These two read the `features` that a model has, as it has them. If they have names, any other
// column is ignored, or has the role `others`.
Dataset ReadFeatures(const Arguments& arguments, std::span<const Column> features,
                     const Targets& targets);
Dataset ReadLabelled(const Arguments& arguments, const std::string& path,
                     std::span<const Column> features, const Targets& targets,
                     Role others = Role::kIgnored);

// What to ask of a later file, for each rank to find its part of `training` there.
std::vector<Column> FeaturesOfAllRanks(const Dataset& training, const Host& host);

// Only these columns, each as categories. The file must be one that can be read again.
Dataset ReadAsText(const Arguments& arguments, std::span<const std::string> names);

// For data that is read at every round. If it is streamed, its values go to the cache, so that its
// text is not parsed each time.
Dataset ForEachRound(const Dataset& data, const Host& host);

}  // namespace graft::command
