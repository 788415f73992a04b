// The machine that the mock of CUDA plays. A case describes it before its first call.
#pragma once

#include <cuda_runtime.h>

#include <vector>

namespace mock {

struct Gpu {
    int capability = 86;
    cudaError_t on_starting = cudaSuccess, on_loading_kernels = cudaSuccess;
    bool was_started = false;
};

struct Machine {
    std::vector<Gpu> gpus{{}};
    // Added to the address of registered host memory, it gives the one for kernels.
    uintptr_t pinned_shift = 0;
    // The driver's documents do not say which of the two a range starts at.
    bool shifts_range_start = false;
    int registrations = 0, launches_on_host_memory = 0;
};
inline Machine machine;

} // namespace mock
