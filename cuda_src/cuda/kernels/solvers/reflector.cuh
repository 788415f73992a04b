// A Householder reflector, as LAPACK's larfg defines it. Its column is scaled by powers of two, so
// that no square overflows or vanishes.
#pragma once

#include "cuda/kernels/solvers/items.cuh"

namespace blasgpu::cuda {

// An exponent is the field of a number's bits, kept where both 2^e and 2^-e are normal numbers.
template <class Real>
struct Exponents {
    static constexpr int kFraction = sizeof(Real) == 4 ? 23 : 52;
    static constexpr int kOfOne = sizeof(Real) == 4 ? 127 : 1023, kLeast = 1;

    template <class T>
    __device__ static int of(T value) {
        const Real larger = ::fmax(::fabs(real_part(value)), ::fabs(imaginary_part(value)));
        BitsOf<Real> bits;
        memcpy(&bits, &larger, sizeof bits);
        return max(kLeast, min(int(bits >> kFraction), 2 * kOfOne - 1));
    }
    // 2^(above - below), or 0 if that is not normal.
    __device__ static Real ratio(int above, int below) {
        const auto bits = BitsOf<Real>(max(above - below + kOfOne, 0)) << kFraction;
        Real power;
        memcpy(&power, &bits, sizeof power);
        return power;
    }
};

// H^H (alpha, x) = (beta, 0), for H = I - tau (1, v) (1, v)^H.
template <class T>
struct Reflector {
    using Real = PartOf<T>;
    using Exponent = Exponents<Real>;

    T beta, tau;
    T to_v;    // v = (x shrink) to_v
    T to_dots; // v = (x / 2^exponent) to_dots
    Real shrink;

    Reflector() = default;
    // `squares` is the sum of those of x / 2^exponent.
    __device__ Reflector(T alpha, Real squares, int exponent)
        : beta(alpha), tau{}, to_v{}, to_dots{}, shrink(0) {
        if (squares == 0 && imaginary_part(alpha) == 0) return;
        const int common = max(exponent, Exponent::of(alpha));
        shrink = Exponent::ratio(Exponent::kOfOne, common);
        const Real re = real_part(alpha) * shrink, im = imaginary_part(alpha) * shrink;
        const Real rescale = Exponent::ratio(exponent, common);
        const Real norm = ::sqrt(re * re + im * im + squares * rescale * rescale);
        const Real signed_norm = ::copysign(norm, re), sum = re + signed_norm;
        beta = number<T>(-signed_norm * Exponent::ratio(common, Exponent::kOfOne));
        tau = number<T>(sum / signed_norm, im / signed_norm);
        if constexpr (kIsComplex<T>)
            to_v = times_real(1 / (sum * sum + im * im), T{sum, -im});
        else
            to_v = 1 / sum;
        to_dots = times_real(rescale, to_v);
    }
};

// For the diagonal of s. The size of tau is 0, or between 1 and 2.
template <class T>
__device__ T reciprocal_of_tau(T tau) {
    if (is_zero(tau)) return number<T>(INFINITY);
    if constexpr (kIsComplex<T>)
        return times_real(1 / (tau.x * tau.x + tau.y * tau.y), conjugate(tau));
    else
        return 1 / tau;
}

} // namespace blasgpu::cuda
