// Hopper's GEMM kernels. Each can put its code on the current GPU, and queue a product.
#pragma once

#include "cuda/kernels/kernel_call.hpp"

namespace blasgpu::cuda::sm90 {

void load_fp64_mma();
void launch_fp64_mma(const KernelCall &call);
void load_fp64_mma_3m();
void launch_fp64_mma_3m(const KernelCall &call);

// FP16, BF16 and TF32. It packs only the operands that TMA cannot read as they are.
void load_wgmma();
size_t wgmma_packed_bytes(const Gemm &gemm);
size_t most_wgmma_packed_bytes(const GemmShape &shape, blasgpu_type type);
void launch_wgmma(const KernelCall &call);

// FP32 on FP16 tensor cores. docs/split-precision.md explains the method.
void load_split();
Fallbacks launch_split(const KernelCall &call);

} // namespace blasgpu::cuda::sm90
