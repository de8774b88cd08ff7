// Lets one source compile for the host and for a GPU.
#pragma once

#if defined(__CUDACC__)
#define GRAFT_DEVICE_KIND "cuda"
#define GRAFT_HD __host__ __device__
#else
#define GRAFT_DEVICE_KIND "cpu"
#define GRAFT_HD
#endif
