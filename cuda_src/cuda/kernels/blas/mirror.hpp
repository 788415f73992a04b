#pragma once

#include <cuda_runtime.h>

#include "base/matrix.hpp"
#include "cuda/runtime/devices.hpp"

namespace blasgpu::cuda {

void load_mirror();

// As pipeline::Device::mirror describes it.
void launch_mirror(cudaStream_t stream, const DeviceProperties &gpu, const Matrix &from,
                   const Matrix &to, bool is_hermitian);

} // namespace blasgpu::cuda
