// A kernel for the verbs in which each element's work stands alone.
#pragma once

#include "array/axes.hpp"
#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda {

template <class Step>
__global__ void __launch_bounds__(kBlockThreads)
    each_element(Step step, int64_t count, const BLASGPU_GRID_CONSTANT Axes axes) {
    const int64_t index = int64_t(blockIdx.x) * kBlockThreads + threadIdx.x;
    const Offsets at = axes.offsets(index);
    follow_previous_kernel();
    if (index < count) step(at);
}

// `step` gets the offsets of one element in each array.
template <class Step>
void queue_for_each(const Pass &pass, const Axes &axes, const Step &step) {
    const int64_t count = axes.elements();
    launch<each_element<Step>>(pass, ceil_div(count, kBlockThreads), step, count, axes);
}

} // namespace blasgpu::cuda
