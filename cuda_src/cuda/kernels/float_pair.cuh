// A sum of floats with about twice their digits, for GPUs whose FP64 units would set the time.
#pragma once

#include "cuda/kernels/numbers.cuh"

namespace blasgpu::cuda {

// It starts as zeros. The intrinsics keep the compiler from fusing what must be rounded.
struct FloatPair {
    float high, low; // the plain sum, and what its roundings have lost

    __device__ void add(float x) {
        const float sum = __fadd_rn(high, x), taken = sum - high;
        low += (high - (sum - taken)) + (x - taken);
        high = sum;
    }
    __device__ void add(const FloatPair &other) { add(other.high), low += other.low; }
    __device__ void add_product(float x, float y) {
        const float product = __fmul_rn(x, y);
        add(product), low += fmaf(x, y, -product);
    }

    // Whether nothing was Inf or NaN, or has overflowed.
    __device__ bool is_finite() const { return isfinite(high + low); }
    __device__ float rounded() const { return isfinite(low) ? high + low : high; }
    __device__ double widened() const { return double(high) + low; }
};

// Of the squares of a batch.
class FloatSquares {
public:
    __device__ void add(float x) { sum_.add_product(x, x), is_zero_ &= x == 0; }

    // Whether the range of floats has lost nothing that counts.
    __device__ bool is_safe() const {
        return sum_.is_finite() && (is_zero_ || sum_.high > 0x1p-80f);
    }
    __device__ double widened() const { return sum_.widened(); }

private:
    FloatPair sum_{};
    bool is_zero_ = true;
};

} // namespace blasgpu::cuda
