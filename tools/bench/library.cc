// The host API as the few C functions that graft_library.py calls. One that can fail returns the
// message, or null.
#include <cstdint>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "graft/batches.h"
#include "graft/binned.h"
#include "graft/booster.h"

// Dense and row-major if there are no offsets, and else CSR.
struct BenchTable {
  const float* values;
  const int64_t* offsets;
  const int32_t* indices;
  int64_t rows;
  int64_t columns;
  int32_t device;  // of dense values, and of the predictions for them
  const int32_t* categorical;
  int64_t categorical_count;
};

struct BenchModel {
  graft::Model model;
  std::unique_ptr<graft::Scorer> scorer = nullptr;
  graft::Output output = graft::Output::kPrediction;
};

namespace {

graft::Team team;  // that trains

template <class Work>
const char* Attempt(const Work& work) {
  thread_local std::string message;
  try {
    work();
    return nullptr;
  } catch (const std::exception& error) {
    message = error.what();
    return message.c_str();
  }
}

graft::Dataset Borrow(const BenchTable& table, const graft::RowInfo& rows = {}) {
  std::vector<graft::Column> columns(table.categorical_count > 0 ? table.columns : 0);
  for (const int32_t column : std::span(table.categorical, table.categorical_count)) {
    columns.at(column).categorical = true;
  }
  if (table.offsets == nullptr) {
    return graft::Dataset::Dense({table.values, table.rows, table.columns, table.device}, rows,
                                 columns);
  }
  const std::span offsets(table.offsets, table.rows + 1);
  return graft::Dataset::Csr(offsets, std::span(table.indices, offsets.back()),
                             std::span(table.values, offsets.back()), table.columns, rows, columns);
}

// `words` holds a name, its value, the next name and so on, and ends with a null.
graft::Parameters ToParameters(const char* const* words) {
  graft::Parameters parameters;
  for (; *words != nullptr; words += 2) parameters.emplace_back(words[0], words[1]);
  return parameters;
}

// Describes the batch of that number and returns its labels; or returns null, past the end.
using Fetch = const float* (*)(int64_t index, BenchTable* table);

class FetchedBatches final : public graft::Batches {
 public:
  explicit FetchedBatches(Fetch fetch) : fetch_(fetch) {}

  void Reset() override { index_ = 0; }
  std::optional<graft::Dataset> Next() override {
    BenchTable table{};
    const float* labels = fetch_(index_++, &table);
    if (labels == nullptr) return std::nullopt;
    return Borrow(table, {.labels = {labels, table.rows}});
  }

 private:
  Fetch fetch_;
  int64_t index_ = 0;
};

}  // namespace

extern "C" {

// `queries` may be null.
const char* graft_bench_borrow(const BenchTable* table, const float* labels, int64_t targets,
                               const int64_t* queries, graft::Dataset** out) {
  return Attempt([&] {
    *out = new graft::Dataset(
        Borrow(*table, {.labels = {labels, table->rows, targets},
                        .queries = {queries, queries != nullptr ? table->rows : 0}}));
  });
}

// With no cache and no limit, the bins stay in memory.
const char* graft_bench_bin(Fetch fetch, const char* const* words, int threads, const char* cache,
                            int64_t memory_limit, graft::Dataset** out) {
  return Attempt([&] {
    const graft::Host host{.threads = threads};
    *out = new graft::Dataset(graft::Binned(
        graft::FromBatches(std::make_shared<FetchedBatches>(fetch), {cache, memory_limit}, host),
        ToParameters(words), host));
  });
}

// Frees the data, of which `validation` may be null. If `report` is given, the phases are timed,
// and it is told each one's total at the end.
const char* graft_bench_train(graft::Dataset* given, graft::Dataset* validation,
                              const char* const* words, int64_t rounds, int threads,
                              void (*report)(const char* phase, double seconds), BenchModel** out) {
  const std::unique_ptr<graft::Dataset> data(given);
  const std::unique_ptr<graft::Dataset> test(validation);
  return Attempt([&] {
    std::mutex mutex;
    std::map<std::string, double> phases;
    graft::Host host{.threads = threads, .team = team};
    if (report != nullptr) {
      host.add_time = [&](std::string_view phase, double seconds) {
        const std::scoped_lock lock(mutex);
        phases[std::string(phase)] += seconds;
      };
    }

    graft::Booster booster(*data, ToParameters(words), host);
    if (test) booster.AddValidation("test", *test);
    *out = new BenchModel{booster.Train({.rounds = rounds})};
    if (report == nullptr) return;
    for (const auto& [phase, seconds] : phases) report(phase.c_str(), seconds);
  });
}

const char* graft_bench_save(const BenchModel* self, const char* path) {
  return Attempt([&] { graft::Save(self->model, path); });
}

// Lays the model out for graft_bench_predict, and gives the number of predictions a row.
const char* graft_bench_lay_out(BenchModel* self, const char* device, int threads, bool explains,
                                int64_t* width) {
  return Attempt([&] {
    self->scorer = std::make_unique<graft::Scorer>(
        self->model, graft::Parameters{{"device", device}}, graft::Host{.threads = threads});
    if (explains) self->output = graft::Output::kContributions;
    *width = self->scorer->Width(self->output);
  });
}

const char* graft_bench_predict(const BenchModel* self, const BenchTable* table, float* out) {
  return Attempt([&] {
    self->scorer->Predict(Borrow(*table),
                          {out, table->rows, self->scorer->Width(self->output), table->device},
                          self->output);
  });
}

// Reads a CSV file, and lends `take` its cells, row by row.
const char* graft_bench_read(const char* path, int threads,
                             void (*take)(const float* cells, int64_t rows, int64_t columns)) {
  return Attempt([&] {
    const graft::Dataset data = graft::Dataset::Read({.path = path}, {}, {}, {.threads = threads});
    const graft::View<const float> cells = data.matrix()->ReadPage(0).values;
    take(cells.data(), cells.rows(), cells.columns());
  });
}

// From now on, training is by rows, over MPI.
const char* graft_bench_join(int* rank) {
  return Attempt([&] {
    team = graft::Team("mpi", graft::Split::kRows);
    *rank = team.rank();
  });
}

// Waits for the other ranks, and gives this one's traffic so far.
const char* graft_bench_meet(int64_t* calls, int64_t* bytes) {
  return Attempt([&] {
    team.Together([] {});
    *calls = team.traffic().calls;
    *bytes = team.traffic().bytes;
  });
}

void graft_bench_free(BenchModel* self) { delete self; }

}  // extern "C"
