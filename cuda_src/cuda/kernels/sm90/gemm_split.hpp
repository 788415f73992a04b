// SGEMM on Hopper's FP16 tensor cores. docs/split-precision.md explains the method.
#pragma once

#include <cuda_runtime.h>

#include "core/gemm.hpp"

namespace blasgpu::cuda::sm90 {

struct Fallbacks {
    const unsigned long long *count; // in device memory: the tiles that the FMA kernel had to serve
    int64_t tiles;                   // all those of this launch
};

// What a launch takes over from the previous one, in the same scratch memory.
struct Reuse {
    bool packed_a;
    bool fallback_count;
};

void load_gemm_split();

size_t split_scratch_bytes(int64_t m, int64_t n, int64_t k);

// Queues three kernels on float operands in device memory: pack, multiply and fall back.
Fallbacks launch_gemm_split(cudaStream_t stream, const Gemm &gemm, char *scratch,
                            int multiprocessors, Reuse reuse);

} // namespace blasgpu::cuda::sm90
