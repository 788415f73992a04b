#pragma once

#include "base/matrix.hpp"
#include "cuda/plan/gpu.hpp"
#include "cuda/runtime/primary_context.hpp"

namespace blasgpu::cuda {

// As pipeline::Device::mirror describes it.
void launch_mirror(Stream stream, const DeviceProperties &gpu, const Matrix &from, const Matrix &to,
                   bool is_hermitian);

} // namespace blasgpu::cuda
