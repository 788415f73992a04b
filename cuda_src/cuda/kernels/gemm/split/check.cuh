// The check of a sum in one of the tiles.
#pragma once

#include "cuda/kernels/gemm/formats/split_risk.cuh"
#include "cuda/kernels/gemm/split/gemm.cuh"

namespace blasgpu::cuda {

// Negative if the sum fails, and never for Inf or NaN. Any partial sum is a lower bound on |A||B|,
// and two seldom cancel at once.
__device__ inline float margin(float sum, float partial_sum, float least_sum) {
    return max_or_nan(fabsf(sum), fabsf(partial_sum)) - least_sum;
}

// For one element of a tile.
template <class T>
__device__ float least_wide_sum(const SplitGemm<T> &split, const Work &work, int line, int col) {
    return WideFormat::least_sum(
        risk_of<WideFormat>(split.a, split.a_panel(work) * kPanelLines + line),
        risk_of<WideFormat>(split.b, split.b_panel(work) * kPanelLines + col),
        work.k_blocks * kBlockDepth);
}

} // namespace blasgpu::cuda
