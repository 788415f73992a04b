// Queues the kernels of the split-precision product: pack, multiply and mend.
#include "cuda/kernels/gemm/sm90/launchers.hpp"
#include "cuda/kernels/gemm/sm90/split_steps.cuh"

namespace blasgpu::cuda::sm90 {
namespace {

template <class T>
Fallbacks launch(const KernelCall &call) {
    const SplitGemm<T> split = lay_out_split<T>(call);
    launch_pack(call, split);
    launch_multiply(call, split);
    launch_mend(call, split);
    return split.fallbacks;
}

} // namespace

Fallbacks launch_split(const KernelCall &call) {
    return is_complex(call.choice.type) ? launch<ComplexFloat>(call) : launch<float>(call);
}

} // namespace blasgpu::cuda::sm90
