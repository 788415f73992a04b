// e to the power x. The C library's takes one value at a time, so the CPU gets one with no branch,
// which the compiler turns into vector instructions.
#pragma once

#include <array>
#include <cmath>
#include <limits>

#include "base/types.hpp"
#ifndef __CUDACC__
#include "base/elements.hpp"
#endif

namespace blasgpu {

#ifdef __CUDACC__
template <class Real>
constexpr Real exponential(Real x) {
    return std::exp(x);
}
#else
constexpr auto kInverseFactorials = [] {
    std::array<double, 14> inverses{1};
    for (size_t n = 1; n < inverses.size(); ++n) inverses[n] = inverses[n - 1] / double(n);
    return inverses;
}();

// With x = n ln 2 + r, it is 2^n times Taylor's series for e^r.
template <class Real>
[[gnu::always_inline]] inline Real exponential(Real x) {
    using element::same_bits;
    using Limits = std::numeric_limits<Real>;
    using Bits = std::conditional_t<sizeof x == 4, uint32_t, uint64_t>;
    constexpr int degree = sizeof x == 4 ? 7 : 13, fraction_bits = Limits::digits - 1;
    // The first part of ln 2 is so short that n times it is exact.
    constexpr Real ln2_high = sizeof x == 4 ? 0x1.62e4p-1 : 0x1.62e42feep-1;
    constexpr Real ln2_low = sizeof x == 4 ? 0x1.7f7d1cf79abcap-20 : 0x1.a39ef35793c76p-33;
    // Adding this rounds to a whole number, and leaves that with a float's bias in the last bits.
    constexpr Real rounder = Real(Bits(3) << (fraction_bits - 1)) + (Limits::max_exponent - 1);
    constexpr Real beyond_range = Limits::max_exponent;

    x = x > beyond_range ? beyond_range : x < -beyond_range ? -beyond_range : x;
    const Real n = (x * Real(1.4426950408889634) + rounder) - rounder;
    const Real r = (x - n * ln2_high) - n * ln2_low;
    // Its odd and even terms are summed apart, so that neither waits for the other.
    const Real square = r * r;
    Real odd = kInverseFactorials[degree], even = kInverseFactorials[degree - 1];
#pragma GCC unroll 8
    for (int i = degree - 2; i > 1; i -= 2) {
        odd = odd * square + Real(kInverseFactorials[i]);
        even = even * square + Real(kInverseFactorials[i - 1]);
    }
    // In two steps, since 2^n itself may be out of range.
    const Real half = n * Real(0.5) + rounder, rest = (n - (half - rounder)) + rounder;
    const auto power = [](Real biased) {
        return same_bits<Real>(same_bits<Bits>(biased) << fraction_bits);
    };
    return (1 + (r + square * (even + r * odd))) * power(half) * power(rest);
}
#endif

// e^x as equal factors, for an x at which it overflows. A subnormal share can bring it back into
// range even if its square root overflows too.
template <class Real>
struct HugeExponential {
    constexpr explicit HugeExponential(Real x) : factor(exponential(x / 2)), inner(1) {
        if (std::isinf(factor)) factor = inner = exponential(x / 4);
    }
    constexpr Real times(Real share, Real scale = 1) const {
        return factor * scale * share * inner * inner * factor;
    }

    Real factor, inner;
};

template <class Real>
constexpr Complex<Real> exponential(Complex<Real> x) {
    const Real size = exponential(x.re);
    if (x.im == 0) return {size, x.im};
    if (size == 0 && std::isinf(x.re) && !std::isfinite(x.im)) return {0, 0};
    const Real cosine = std::cos(x.im), sine = std::sin(x.im);
    if (!std::isinf(size)) return {size * cosine, size * sine};
    // A part may be in range although the modulus is not.
    const HugeExponential<Real> huge(x.re);
    return {huge.times(cosine), huge.times(sine)};
}

} // namespace blasgpu
