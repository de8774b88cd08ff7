// Where `train` saves an unfinished run, so that it replaces no longer one.
#pragma once

#include <cstdint>
#include <string>

#include "commands.h"

namespace graft::command {

// Finds out before the work that a checkpoint could not be saved, or would replace an unfinished
// run that this one neither goes on from nor has caught up with.
void CheckCheckpointPath(const Arguments& arguments);

// Only a user who asks for checkpoints lets an unfinished run replace the model's file. Otherwise
// it is FILE.partial, or FILE.partial2 and so on: the first that is free, or holds a checkpoint
// with no more than `done` rounds.
std::string CheckpointPath(const Arguments& arguments, int64_t done);

}  // namespace graft::command
