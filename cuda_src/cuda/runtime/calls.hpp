// Small aids around the CUDA runtime.
#pragma once

#include <cuda_runtime.h>

#include "base/error.hpp"

namespace blasgpu::cuda {

inline void check(cudaError_t result, const char *doing) {
    if (result == cudaSuccess) return;
    fail(result == cudaErrorMemoryAllocation ? BLASGPU_ERROR_OUT_OF_MEMORY : BLASGPU_ERROR_DEVICE,
         "CUDA failed while ", doing, ": ", cudaGetErrorString(result));
}

// CUDA may leave rubbish in a handle that it fails to create, so none is kept until it succeeds.
template <class Handle, class... Parameters, class... Arguments>
Handle create(const char *doing, cudaError_t (*function)(Handle *, Parameters...),
              Arguments... arguments) {
    Handle handle{};
    check(function(&handle, arguments...), doing);
    return handle;
}

} // namespace blasgpu::cuda
