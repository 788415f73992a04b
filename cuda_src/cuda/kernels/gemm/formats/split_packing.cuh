// One thread's part in packing a line in the split format: it surveys the values, and splits them.
#pragma once

#include "cuda/kernels/gemm/formats/split_format.cuh"

namespace blasgpu::cuda {

// Magnitudes are compared as bits, which order like integers with Inf and NaN on top.
constexpr uint32_t kInfinityBits = 0x7f800000, kExponentUnit = 1 << 23;

// What the first sweep finds in a line, or in a part of one.
struct alignas(16) Survey {
    int largest_finite; // plus kExponentUnit, which makes Inf and NaN negative
    uint32_t below_least_nonzero;
    uint32_t nonzeros;
    float norm;

    __device__ static Survey of_nothing() { return {kExponentUnit, ~0u, 0, 0}; }

    __device__ void add(const Survey &part) {
        largest_finite = max(largest_finite, part.largest_finite);
        below_least_nonzero = min(below_least_nonzero, part.below_least_nonzero);
        nonzeros += part.nonzeros, norm += part.norm;
    }
    __device__ void add(float value) {
        const uint32_t bits = __float_as_uint(value) & 0x7fffffff;
        add({int(bits + kExponentUnit), bits - 1, bits != 0, fabsf(value)});
    }

    __device__ float root_scale() const {
        if (nonzeros == 0) return 0;
        int exponent; // the largest magnitude is in [2^(exponent - 1), 2^exponent)
        frexpf(__uint_as_float(largest_finite - kExponentUnit), &exponent);
        // The least root leaves no subnormal tiny, and keeps a product of two roots above 0.
        return ldexpf(1, max((exponent - 1 - kLeastTopExponent) >> 1, -68));
    }
    __device__ float least_nonzero() const { return __uint_as_float(below_least_nonzero + 1); }
    // The weight of that entry's last bit.
    __device__ float grain() const {
        return __uint_as_float(max((below_least_nonzero + 1) & kInfinityBits, kExponentUnit)) *
               0x1p-23f;
    }
};

// `hi_of(i, scaled)` gives what is rounded to hi.
template <class HiOf>
__device__ void split_chunk(const float (&values)[kChunkDepth], float inverse_root, Chunk &hi_out,
                            Chunk &lo_out, HiOf hi_of) {
    Chunk hi, lo;
#pragma unroll
    for (int i = 0; i < kChunkDepth; i += 2) {
        const float x = values[i] * inverse_root * inverse_root;
        const float y = values[i + 1] * inverse_root * inverse_root;
        hi.pairs[i / 2] = __floats2half2_rn(hi_of(i, x), hi_of(i + 1, y));
        const float2 rounded = __half22float2(hi.pairs[i / 2]);
        lo.pairs[i / 2] = __floats2half2_rn((x - rounded.x) * kLoScale, (y - rounded.y) * kLoScale);
    }
    *reinterpret_cast<uint4 *>(&hi_out) = *reinterpret_cast<const uint4 *>(&hi);
    *reinterpret_cast<uint4 *>(&lo_out) = *reinterpret_cast<const uint4 *>(&lo);
}

// A hi that is finite, has the value's sign, and is zero only for zero. So lo takes any Inf or NaN,
// and since lo meets only the other line's hi, the tensor cores put those where IEEE arithmetic
// does.
__device__ inline float careful_hi(float value, float scaled) {
    constexpr float least_half = 0x1p-24f, above_any_scaled = 0x1p15f;
    const float magnitude = fminf(fmaxf(fabsf(scaled), least_half), above_any_scaled);
    return value == 0 ? 0 : copysignf(magnitude, value);
}

} // namespace blasgpu::cuda
