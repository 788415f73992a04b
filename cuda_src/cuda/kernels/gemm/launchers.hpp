// The portable GEMM kernels. Each can put its code on the current GPU, and queue its work.
#pragma once

#include "cuda/kernels/kernel_call.hpp"

namespace blasgpu::cuda {

// With no product to compute, it scales C.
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

} // namespace blasgpu::cuda
