// Collective, over MPI.
#include "graft/sdk/plugin.h"

#include <mpi.h>
#if defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <string>
#include <vector>

namespace graft::mpi {
namespace {

constexpr int64_t kMostItems = std::numeric_limits<int>::max();  // that one call can count

void Require(int code) {
  if (code == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING];
  int length = 0;
  MPI_Error_string(code, text, &length);
  throw Error("MPI: " + std::string(text, length));
}

bool Holds(int (*question)(int*)) {
  int answer = 0;
  question(&answer);
  return answer != 0;
}

// MPI cannot be started twice, so it lasts until the process ends. Finalising waits for every
// rank, so a process that fails skips it, and the launcher then ends the others.
void StartUnlessRunning() {
  if (Holds(MPI_Finalized)) throw Error("MPI has been finalised already");
  if (Holds(MPI_Initialized)) return;
  int level = 0;
  Require(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level));
  on_exit(
      [](int status, void*) {
        if (status == 0 && !Holds(MPI_Finalized)) MPI_Finalize();
      },
      nullptr);
}

// Open MPI 4 claims CUDA if it was built for it, even where this setting has turned it off.
[[maybe_unused]] bool IsCudaTurnedOff() {
  int level = 0;
  Require(MPI_T_init_thread(MPI_THREAD_SERIALIZED, &level));
  int setting = 0;  // or a bool, in its first byte
  int index = 0;
  const bool exists = MPI_T_cvar_get_index("opal_cuda_support", &index) == MPI_SUCCESS;
  if (exists) {
    MPI_T_cvar_handle handle{};
    int count = 0;
    Require(MPI_T_cvar_handle_alloc(index, nullptr, &handle, &count));
    Require(MPI_T_cvar_read(handle, &setting));
    MPI_T_cvar_handle_free(&handle);
  }
  MPI_T_finalize();
  return exists && setting == 0;
}

std::string DevicesServed() {
  std::string kinds;
#if defined(MPIX_CUDA_AWARE_SUPPORT)
  if (MPIX_Query_cuda_support() != 0 && !IsCudaTurnedOff()) kinds += "cuda,";
#endif
#if defined(MPIX_ROCM_AWARE_SUPPORT)
  if (MPIX_Query_rocm_support() != 0) kinds += "hip,";
#endif
  return kinds.substr(0, kinds.size() - 1);
}

class MpiCollective final : public Collective {
 public:
  struct Options {
    int64_t communicator = -1;

    void Declare(Declarations& declare) {
      declare(communicator, "communicator",
              "The host's own, as MPI_Comm_c2f gives it; or -1 for all the job's ranks.");
    }
  };

  // It works on a copy, so that its messages never meet the host's.
  MpiCollective(Context /*context*/, const Options& options) {
    StartUnlessRunning();
    MPI_Comm given = options.communicator == -1
                         ? MPI_COMM_WORLD
                         : MPI_Comm_f2c(static_cast<MPI_Fint>(options.communicator));
    if (given == MPI_COMM_NULL || given == MPI_Comm()) {
      throw Error("communicator=" + std::to_string(options.communicator) + " is not one of MPI's");
    }
    Require(MPI_Comm_dup(given, &ranks_));
    Require(MPI_Comm_set_errhandler(ranks_, MPI_ERRORS_RETURN));
    Require(MPI_Comm_rank(ranks_, &place_.rank));
    Require(MPI_Comm_size(ranks_, &place_.ranks));
    place_.devices = DevicesServed();
  }
  MpiCollective(const MpiCollective&) = delete;
  MpiCollective& operator=(const MpiCollective&) = delete;
  ~MpiCollective() override {
    if (!Holds(MPI_Finalized)) MPI_Comm_free(&ranks_);
  }

  Place Describe() override { return place_; }

  void Sum(std::span<uint64_t> words) override {
    for (int64_t done = 0; done < std::ssize(words); done += kMostItems) {
      const auto count = static_cast<int>(std::min(kMostItems, std::ssize(words) - done));
      Require(MPI_Allreduce(MPI_IN_PLACE, &words[done], count, MPI_UINT64_T, MPI_SUM, ranks_));
    }
  }

  void Gather(char* all, std::span<const int64_t> starts) override {
    if (starts.back() > kMostItems) return BroadcastInTurn(all, starts);
    const std::vector<int> offsets(starts.begin(), starts.end());
    std::vector<int> counts(place_.ranks);
    for (int rank = 0; rank < place_.ranks; ++rank)
      counts[rank] = offsets[rank + 1] - offsets[rank];
    Require(MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_BYTE, all, counts.data(), offsets.data(), MPI_BYTE,
                           ranks_));
  }

 private:
  void BroadcastInTurn(char* all, std::span<const int64_t> starts) const {
    for (int rank = 0; rank < place_.ranks; ++rank) {
      for (int64_t at = starts[rank]; at < starts[rank + 1]; at += kMostItems) {
        const auto count = static_cast<int>(std::min(kMostItems, starts[rank + 1] - at));
        Require(MPI_Bcast(all + at, count, MPI_BYTE, rank, ranks_));
      }
    }
  }

  MPI_Comm ranks_ = MPI_COMM_NULL;
  Place place_;
};

}  // namespace
}  // namespace graft::mpi

GRAFT_PLUGIN(plugin) {
  plugin.Add<graft::mpi::MpiCollective>(
      {.name = "mpi", .device = "", .help = "The ranks that mpirun or srun has started."});
}
