#pragma once

#include "cuda/plan/plan.hpp"
#include "cuda/runtime/primary_context.hpp"

namespace blasgpu::cuda {

// What a launch may take over from the previous one, in the same memory.
struct Reuse {
    bool packed_a;
    bool fallback_count;
};

// A product, as a family of GEMM kernels gets it.
struct KernelCall {
    Stream stream;
    const Gemm &gemm; // on operands that need no copy
    const KernelChoice &choice;
    char *packed;    // room for packed operands
    void *partials;  // room for the parts of cut tiles
    void *tile_list; // room for that, if the choice has one
    Reuse reuse;
};

} // namespace blasgpu::cuda
