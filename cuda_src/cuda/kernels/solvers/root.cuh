// A pivot of the Cholesky factorisation.
#pragma once

#include "cuda/kernels/solvers/items.cuh"

namespace blasgpu::cuda {

// Good to half the bits or more, for a normal number. Unlike rsqrt(), it has no branch.
__device__ inline float rough_rsqrt(float x) {
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}
__device__ inline double rough_rsqrt(double x) {
    double y;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
    const double error = ::fma(-x * y, y, 1.0);
    return ::fma(::fma(error, 0.375, 0.5), error * y, y);
}

// Every later column waits for it. A square root and a division, one after the other, would take
// three times as long.
template <class Real>
struct Root {
    Real value, reciprocal;
    bool has_failed;

    // A failed pivot stays as it is, and makes its column zeros.
    __device__ explicit Root(Real square) : has_failed(!(square > 0)) {
        const bool is_tiny = square < Real(sizeof(Real) == 4 ? 0x1p-100 : 0x1p-900);
        const bool is_usable = !has_failed && !isinf(square);
        const Real boosted = !is_usable ? 1 : is_tiny ? square * Real(0x1p64) : square;
        const Real guess = rough_rsqrt(boosted), rough = boosted * guess;
        const Real root = ::fma(::fma(-rough, rough, boosted), guess / 2, rough);
        const Real unboosted = guess * Real(!is_usable ? 0 : is_tiny ? 0x1p32 : 1);
        value = is_usable ? root * Real(is_tiny ? 0x1p-32 : 1) : square;
        reciprocal = ::fma(::fma(-root, guess, Real(1)), unboosted, unboosted);
    }
};

} // namespace blasgpu::cuda
