// The portable GEMM kernels.
#pragma once

#include "cuda/kernels/kernel_call.hpp"

namespace blasgpu::cuda {

// With no product to compute, it scales C.
void launch_fma(const KernelCall &call);

void launch_tiny(const KernelCall &call);
void launch_shallow(const KernelCall &call);
void launch_deep(const KernelCall &call);

// Comes first in a product with a triangle.
void launch_list_tiles(const KernelCall &call);

// Finishes the tiles that another kernel has cut.
void launch_sum_parts(const KernelCall &call);

} // namespace blasgpu::cuda
