// The families of GEMM kernels. Each can put its code on the current GPU, and queue a product.
#pragma once

#include <cuda_runtime.h>

#include "cuda/plan/plan.hpp"

namespace blasgpu::cuda {

struct KernelCall {
    cudaStream_t stream;
    const Gemm &gemm; // on operands that need no copy
    const KernelChoice &choice;
    char *packed;    // room for packed operands
    void *partials;  // room for the parts of cut tiles
    void *tile_list; // room for that, if the product has a triangle
};

// The portable kernel. With no product to compute, it scales C.
void load_fma();
void launch_fma(const KernelCall &call);

void load_tiny();
void launch_tiny(const KernelCall &call);

// Comes first in a product with a triangle.
void load_list_tiles();
void launch_list_tiles(const KernelCall &call);

// Finishes the tiles that another kernel has cut.
void load_sum_parts();
void launch_sum_parts(const KernelCall &call);

namespace sm90 {

void load_fp64_mma();
void launch_fp64_mma(const KernelCall &call);

// FP16, BF16 and TF32. It packs only the operands that TMA cannot read as they are.
void load_wgmma();
size_t wgmma_packed_bytes(const Gemm &gemm);
size_t most_wgmma_packed_bytes(const GemmShape &shape, blasgpu_type type);
void launch_wgmma(const KernelCall &call);

// FP32 on FP16 tensor cores. docs/internals/split-precision.md explains the method.
struct Fallbacks {
    // In device memory: how much of the result the FP16 split did not serve.
    unsigned long long *count;
    int64_t out_of; // the whole of this launch
};
// What a launch takes over from the previous one, in the same memory.
struct Reuse {
    bool packed_a;
    bool fallback_count;
};
void load_split();
Fallbacks launch_split(const KernelCall &call, Reuse reuse);

} // namespace sm90
} // namespace blasgpu::cuda
