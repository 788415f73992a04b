// The wide format: each value as three BF16 parts, which have FP32's exponent and all its 24 bits.
//
// It has no packed form in the workspace, so any tile can take it by itself.
#pragma once

#include "cuda/kernels/gemm/split/carry.cuh"

namespace blasgpu::cuda::wide {

constexpr int kParts = 3;

// One step of a panel. Its lines are swizzled, so that neither layout's stores meet in a bank.
struct alignas(1024) Part {
    uint4 chunks[kPanelLines][kStepChunks];

    __device__ uint4 &at(int line, int chunk) { return chunks[line][chunk ^ line / 2 % 4]; }
};
struct Stage {
    Part a[kParts], b[kParts];
};

template <class T>
__device__ int steps_of(const Work &work) {
    return (unsigned(work.piece.depth) * kRealsIn<T> + kStepDepth - 1) / kStepDepth;
}

// Each part takes the nearest BF16 values out of what is left, which is exact. The first two leave
// Inf to the last, which meets only the other operand's first.
template <bool MayBeInf, int Count>
__device__ void store_parts(float (&rest)[Count], Part (&parts)[kParts], int line, int k) {
    struct alignas(2 * Count) Pairs {
        uint32_t at[Count / 2];
    };
#pragma unroll
    for (int part = 0; part < kParts; ++part) {
        const auto taken = [&](float value) {
            return MayBeInf && part < kParts - 1 && isinf(value) ? copysignf(1, value) : value;
        };
        Pairs pairs;
#pragma unroll
        for (int i = 0; i < Count; i += 2) {
            const uint32_t pair = pairs.at[i / 2] = bf16_pair(taken(rest[i]), taken(rest[i + 1]));
            rest[i] -= of_bf16_pair(pair, 0), rest[i + 1] -= of_bf16_pair(pair, 1);
        }
        reinterpret_cast<Pairs *>(&parts[part].at(line, k / kChunkDepth))[k % kChunkDepth / Count] =
            pairs;
    }
}

} // namespace blasgpu::cuda::wide
