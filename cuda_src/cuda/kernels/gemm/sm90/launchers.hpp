// Hopper's GEMM kernels.
#pragma once

#include "cuda/kernels/kernel_call.hpp"

namespace blasgpu::cuda::sm90 {

void launch_fp64_mma(const KernelCall &call);
void launch_fp64_mma_3m(const KernelCall &call);

// FP16, BF16 and TF32.
void launch_wgmma(const KernelCall &call);

// FP64 on INT8 tensor cores, with the FP64 kernel for the tiles that its guard refuses.
Fallbacks launch_int8(const KernelCall &call);

// FP32 on FP16 tensor cores. docs/internals/split-precision.md explains the method.
Fallbacks launch_split(const KernelCall &call);

} // namespace blasgpu::cuda::sm90
