// Lets one source compile for the host and for each vendor's GPUs.
//
//   GRAFT_HD           marks a function or lambda that runs on the host and on a device
//   GRAFT_GPU          1 if this source is being compiled for a GPU, else 0
//   GRAFT_DEVICE_KIND  "cpu", "cuda" or "hip"
//
// A vendor's headers are included only from vendor/, and this is where one is chosen.
#pragma once

#if defined(__HIP__) || (defined(__CUDACC__) && defined(__HIP_PLATFORM_NVIDIA__))
#include "graft/sdk/vendor/hip.h"
#elif defined(__CUDACC__)
#include "graft/sdk/vendor/cuda.h"
#endif

#if defined(GRAFT_VENDOR)
#define GRAFT_GPU 1
#define GRAFT_HD __host__ __device__
#else
#define GRAFT_GPU 0
#define GRAFT_HD
#define GRAFT_DEVICE_KIND "cpu"
#endif
