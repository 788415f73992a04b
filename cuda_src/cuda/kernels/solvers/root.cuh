// A pivot of the Cholesky factorisation.
#pragma once

#include "cuda/kernels/solvers/items.cuh"

namespace blasgpu::cuda {

// A square root and a division, one after the other, would take twice as long.
template <class Real>
struct Root {
    Real value, reciprocal;
    bool has_failed;

    // A failed pivot stays as it is, and makes its column zeros.
    __device__ explicit Root(Real square) : has_failed(!(square > 0)) {
        const Real guess = rsqrt(square), rough = square * guess;
        value = ::fma(::fma(-rough, rough, square), guess / 2, rough);
        reciprocal = ::fma(::fma(-value, guess, Real(1)), guess, guess);
        if (has_failed || isinf(square)) value = square, reciprocal = 0;
    }
};

} // namespace blasgpu::cuda
