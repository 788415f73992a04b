// A sum of floats with about twice their digits, for GPUs whose FP64 units would set the time.
#pragma once

#include "cuda/kernels/numbers.cuh"

namespace blasgpu::cuda {

// Whether a product is too small for a pair of floats to hold its digits.
__device__ inline bool underflows(float x, float y) {
    return fabsf(x * y) < 0x1p-100f && x != 0 && y != 0;
}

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
        add(product), low += underflows(x, y) ? NAN : fmaf(x, y, -product);
    }

    // Whether nothing was Inf or NaN, or has left the range.
    __device__ bool is_finite() const { return isfinite(high + low); }
    __device__ float rounded() const { return isfinite(low) ? high + low : high; }
    __device__ double widened() const { return double(high) + low; }
};

// These keep `high` the nearest float to the value, so that any number of them stay accurate. Inf
// turns into NaN.
__device__ inline FloatPair renormalised(FloatPair x) {
    const float high = x.low == 0 ? x.high : x.high + x.low; // which keeps the sign of a zero
    return {high, x.low - (high - x.high)};
}
__device__ inline FloatPair operator+(FloatPair x, FloatPair y) {
    return x.add(y), renormalised(x);
}
__device__ inline FloatPair operator-(FloatPair x, FloatPair y) {
    return x + FloatPair{-y.high, -y.low};
}
__device__ inline FloatPair operator*(FloatPair x, FloatPair y) {
    const float high = __fmul_rn(x.high, y.high);
    return renormalised({high, fmaf(x.high, y.high, -high) + (x.high * y.low + x.low * y.high)});
}
__device__ inline bool operator==(FloatPair x, float y) { return x.high == y; }

// A sum of squares. It starts as zeros.
struct FloatSquares {
    FloatPair sum;
    int has_nonzero;

    __device__ void add(FloatPair x) { sum = sum + x * x, has_nonzero |= x.high != 0; }
    __device__ void join(const FloatSquares &other) {
        sum = sum + other.sum, has_nonzero |= other.has_nonzero;
    }
    // Whether the range of floats has lost nothing that counts.
    __device__ bool is_safe() const {
        return sum.is_finite() && (!has_nonzero || sum.high > 0x1p-80f);
    }
};

} // namespace blasgpu::cuda
