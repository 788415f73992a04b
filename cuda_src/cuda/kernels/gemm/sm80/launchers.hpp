// The GEMM kernels for tensor cores from compute capability 8.0 on.
#pragma once

#include "cuda/kernels/kernel_call.hpp"

namespace blasgpu::cuda::sm80 {

void launch_fp64_mma(const KernelCall &call);
// FP16, BF16 and TF32.
void launch_mma(const KernelCall &call);
Fallbacks launch_int8(const KernelCall &call);
Fallbacks launch_split(const KernelCall &call);

} // namespace blasgpu::cuda::sm80
