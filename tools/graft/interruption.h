// Ctrl-C and SIGTERM, put off until training has saved its work.
#pragma once

namespace graft::command {

// From now on the first is only noted. Another, over a second later, ends the program at once.
void DeferSignals();
bool IsInterrupted();
// Ends the program by the signal that was noted, if one was, as its parent expects.
void ActOnSignal();

}  // namespace graft::command
