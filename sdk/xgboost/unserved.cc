// The calls that Graft cannot serve. docs/reference/c-api.md lists them.
#include "boundary.h"

namespace {

int Refuse(std::string_view call, std::string_view reason = "it trains in one process") {
  return graft::xgboost::Call([&] { graft::Fail("Graft does not serve {}: {}", call, reason); });
}

}  // namespace

int XGCommunicatorInit(const char*) { return Refuse(__func__); }

int XGCommunicatorSignalError() { return Refuse(__func__); }

int XGTrackerCreate(const char*, TrackerHandle*) { return Refuse(__func__); }

int XGTrackerWorkerArgs(TrackerHandle, const char**) { return Refuse(__func__); }

int XGTrackerRun(TrackerHandle, const char*) { return Refuse(__func__); }

int XGTrackerWaitFor(TrackerHandle, const char*) { return Refuse(__func__); }

int XGTrackerFree(TrackerHandle) { return Refuse(__func__); }

int XGDMatrixGetQuantileCut(DMatrixHandle, const char*, const char**, const char**) {
  return Refuse(__func__, "the cuts are private to a backend");
}

int XGBoosterTrainOneIterWithSplitGrad(BoosterHandle, DMatrixHandle, int, const char*, const char*,
                                       const char*, const char*) {
  return Refuse(__func__, "a tree's splits and its leaves come from the same gradients");
}
