// The products of the wide format, on wgmma.
#pragma once

#include "cuda/kernels/gemm/sm90/main_loop.cuh"
#include "cuda/kernels/gemm/split/wide.cuh"

namespace blasgpu::cuda::sm90::wide {

using namespace cuda::wide;
using Ring = sm90::Ring<Stage, 3>;

// Starts the six products that matter, from the smallest to the largest. So the tensor cores
// truncate only the last at its full size.
__device__ inline void multiply_step(SplitSums &sum, const Stage &stage, int group) {
    constexpr int step_bytes = sizeof(Part::chunks[0]);
    const auto descriptor = [](const void *start) {
        return matrix_descriptor(start, 0, 8 * step_bytes, Swizzle::k64Bytes);
    };
    const uint64_t a = descriptor(stage.a[0].chunks[group * kGroupLines]), b = descriptor(stage.b);
#pragma unroll
    for (int order = kParts - 1; order >= 0; --order)
#pragma unroll
        for (int i = 0; i <= order; ++i)
#pragma unroll
            for (int byte = 0; byte < step_bytes; byte += kWgmmaDepthBytes)
                wgmma<__nv_bfloat16>(sum, a + descriptor_offset(i * sizeof(Part) + byte),
                                     b + descriptor_offset((order - i) * sizeof(Part) + byte),
                                     order < kParts - 1 || i > 0 || byte > 0);
}

// While one warpgroup adds a step to its total, the other has the tensor cores.
template <class T>
__device__ void accumulate(SplitSums &total, const Work &work, Ring &ring, Carry &carry,
                           int group) {
    const int span = span_blocks(work.k_blocks) * kBlockSteps;
    for (int steps_left = steps_of<T>(work);; carry.take_from(total)) {
        for (int step = min(span, steps_left); step > 0; --step) {
            SplitSums step_sum;
            ring.await_filled();
            wgmma_begin();
            multiply_step(step_sum, ring.stage(), group);
            wgmma_commit();
            wgmma_wait<0>();
            pin(step_sum);
            ring.advance();
            ring.hand_back_previous_stage();
#pragma unroll
            for (int i = 0; i < 64; ++i) total[i] += step_sum[i];
        }
        if ((steps_left -= span) <= 0) break;
    }
    carry.return_to(total);
}

} // namespace blasgpu::cuda::sm90::wide
