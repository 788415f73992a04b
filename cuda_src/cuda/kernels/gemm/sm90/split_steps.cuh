#pragma once

#include "cuda/kernels/gemm/split/gemm.cuh"

namespace blasgpu::cuda::sm90 {

// For float and ComplexFloat.
template <class T>
void launch_pack(const KernelCall &call, const SplitGemm<T> &split);
template <class T>
void launch_multiply(const KernelCall &call, const SplitGemm<T> &split);
template <class T>
void launch_mend(const KernelCall &call, const SplitGemm<T> &split);

} // namespace blasgpu::cuda::sm90
