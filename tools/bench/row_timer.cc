// Times calls of XGBoost's C API, in whichever library has them, with no Python between the clock
// and the call.
#include <chrono>
#include <cstdint>

struct BenchRows {
  void* function;  // XGBoosterPredictFromDense, or if there are offsets XGBoosterPredictFromCSR
  void* booster;
  void* proxy;
  const char* config;
  int64_t rows;
  int64_t columns;
  // An array interface for each row.
  const char* const* values;
  const char* const* offsets;
  const char* const* indices;
};

// Gives each row's first prediction and its time. Returns the status of the call that failed, or 0.
extern "C" int graft_bench_time_rows(const BenchRows* job, float* predictions, double* seconds) {
  using Dense =
      int(void*, const char*, const char*, void*, const uint64_t**, uint64_t*, const float**);
  using Sparse = int(void*, const char*, const char*, const char*, uint64_t, const char*, void*,
                     const uint64_t**, uint64_t*, const float**);
  for (int64_t row = 0; row < job->rows; ++row) {
    const uint64_t* shape = nullptr;
    uint64_t dimensions = 0;
    const float* result = nullptr;
    const auto start = std::chrono::steady_clock::now();
    const int status =
        job->offsets == nullptr
            ? reinterpret_cast<Dense*>(job->function)(job->booster, job->values[row], job->config,
                                                      job->proxy, &shape, &dimensions, &result)
            : reinterpret_cast<Sparse*>(job->function)(
                  job->booster, job->offsets[row], job->indices[row], job->values[row],
                  job->columns, job->config, job->proxy, &shape, &dimensions, &result);
    seconds[row] = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (status != 0) return status;
    predictions[row] = result[0];
  }
  return 0;
}
