// The elementary functions of complex values. On a branch cut, the sign of a zero chooses the side,
// as in C. The inverse functions take Kahan's forms, which do not cancel.
#pragma once

#include "array/functors/elementary.hpp"
#include "array/functors/logic.hpp"

namespace blasgpu::functors {

// Beyond this, 1 is lost beside x squared, which may then overflow.
constexpr float kFarOut = 0x1p60f;

template <class Real>
constexpr Complex<Real> times_i(Complex<Real> x) {
    return {-x.im, x.re};
}

template <class Real>
constexpr Complex<Real> over_i(Complex<Real> x) {
    return {x.im, -x.re};
}

template <class Real>
constexpr Real angle(Complex<Real> x) {
    return std::atan2(x.im, x.re);
}

template <class Real>
constexpr Complex<Real> square_root(Complex<Real> x) {
    using Limits = std::numeric_limits<Real>;
    if (is_infinite(x.im)) return {Limits::infinity(), x.im};
    if (!is_nonzero(x)) return {0, x.im};
    // So that the sum neither overflows nor is subnormal.
    const Real size = larger_part(x);
    const Real scale = size > 1 ? Real(0.5) : size < Real(0x1p-100) ? Real(0x1p50) : Real(1);
    const Real re = std::fabs(x.re) * (scale * scale), im = x.im * (scale * scale);
    const Real larger = std::sqrt((re + std::hypot(re, im)) / 2) / scale;
    const Real smaller = std::fabs(x.im) / (2 * larger);
    return {x.re < 0 ? smaller : larger, std::copysign(x.re < 0 ? larger : smaller, x.im)};
}

template <class Real>
constexpr Complex<Real> log(Complex<Real> x) {
    const Real larger = larger_part(x), smaller = std::fmin(std::fabs(x.re), std::fabs(x.im));
    if (!is_nan(x) && larger > Real(0.5) && larger < 2)
        return {std::log1p(std::fma(larger - 1, larger + 1, smaller * smaller)) / 2, angle(x)};
    const int shift = larger > kFarOut ? -1 : larger < 1 / kFarOut ? 60 : 0;
    const Real scale = std::ldexp(Real(1), shift);
    return {std::log(std::hypot(x.re * scale, x.im * scale)) - shift * Real(kLn2), angle(x)};
}

template <class Real>
constexpr Complex<Real> log1p(Complex<Real> x) {
    const Complex<Real> sum{1 + x.re, x.im};
    if (!(larger_part(x) < Real(0.5))) return log(sum);
    return {std::log1p(std::fma(x.re, 2 + x.re, x.im * x.im)) / 2, angle(sum)};
}

template <class Real>
constexpr Complex<Real> log2(Complex<Real> x) {
    const Complex<Real> natural = log(x);
    return {x.im == 0 ? log2(std::fabs(x.re)) : natural.re / Real(kLn2), natural.im / Real(kLn2)};
}

template <class Real>
constexpr Complex<Real> log10(Complex<Real> x) {
    const Complex<Real> natural = log(x);
    return {x.im == 0 ? log10(std::fabs(x.re)) : natural.re / Real(kLn10),
            natural.im / Real(kLn10)};
}

template <class Real>
constexpr Complex<Real> expm1(Complex<Real> x) {
    const Complex<Real> plain = exponential(x);
    if (!(std::fabs(x.re) < 1)) return {plain.re - 1, plain.im};
    const Real less_one = std::expm1(x.re), half_sine = std::sin(x.im / 2);
    return {less_one - 2 * half_sine * half_sine * (less_one + 1), plain.im};
}

template <class Real>
constexpr Complex<Real> power(Complex<Real> x, Complex<Real> y) {
    using Z = Complex<Real>;
    if (y.im == 0 && y.re == std::trunc(y.re) && std::fabs(y.re) <= 1024) {
        const auto times = [](Z a, Z b) { return a * b; };
        return by_squaring(Z{1, 0}, y.re < 0 ? Z{1, 0} / x : x, unsigned(std::fabs(y.re)), times);
    }
    if (!is_nonzero(x) && y.re > 0) return {0, 0};
    if (y.im != 0) return exponential(y * log(x));
    const Real length = power(modulus(x), y.re), turn = y.re * angle(x);
    return {length * std::cos(turn), turn == 0 ? turn : length * std::sin(turn)};
}

// (a cos y, b sin y), for the sinh and the cosh of x in either order. A part may be in range
// although those are not, and a zero stays one whatever it meets.
template <class Real>
constexpr Complex<Real> hyperbolic(Complex<Real> x, Real a, Real b) {
    const auto part = [&](Real size, Real share) {
        if (size == 0 || share == 0) return std::copysign(Real(0), sign(size) * sign(share));
        if (!is_infinite(size)) return size * share;
        return HugeExponential<Real>(std::fabs(x.re)).times(share, std::copysign(Real(0.5), size));
    };
    return {part(a, std::cos(x.im)), part(b, std::sin(x.im))};
}

template <class Real>
constexpr Complex<Real> sinh(Complex<Real> x) {
    return hyperbolic(x, std::sinh(x.re), std::cosh(x.re));
}

template <class Real>
constexpr Complex<Real> cosh(Complex<Real> x) {
    return hyperbolic(x, std::cosh(x.re), std::sinh(x.re));
}

template <class Real>
constexpr Complex<Real> tanh(Complex<Real> x) {
    if (x.im == 0) return {std::tanh(x.re), x.im};
    const Real tangent = std::tan(x.im), secant_squared = 1 + tangent * tangent;
    if (std::fabs(x.re) > (sizeof(Real) == 4 ? 18 : 40)) {
        const Real small = 4 * tangent / secant_squared * std::exp(-2 * std::fabs(x.re));
        return {std::copysign(Real(1), x.re), is_infinite(x.re) && is_nan(small) ? 0 : small};
    }
    const Real s = std::sinh(x.re), divisor = 1 + secant_squared * s * s;
    return {secant_squared * std::sqrt(1 + s * s) * s / divisor, tangent / divisor};
}

template <class Real>
constexpr Complex<Real> sin(Complex<Real> x) {
    return over_i(sinh(times_i(x)));
}

template <class Real>
constexpr Complex<Real> cos(Complex<Real> x) {
    return cosh(times_i(x));
}

template <class Real>
constexpr Complex<Real> tan(Complex<Real> x) {
    return over_i(tanh(times_i(x)));
}

// What the inverse sine and cosine are made of: the angles, and the modulus of the imaginary part.
template <class Real>
struct Inverses {
    constexpr explicit Inverses(Complex<Real> x) : sine(), cosine(), height() {
        if (larger_part(x) > kFarOut) {
            sine = std::atan2(x.re, std::fabs(x.im)), cosine = std::atan2(std::fabs(x.im), x.re);
            height = std::log(std::hypot(x.re / 2, x.im / 2)) + Real(2 * kLn2);
            return;
        }
        const auto a = square_root(Complex<Real>{1 - x.re, -x.im});
        const auto b = square_root(Complex<Real>{1 + x.re, x.im});
        sine = std::atan2(x.re, a.re * b.re - a.im * b.im), cosine = 2 * std::atan2(a.re, b.re);
        height = std::asinh(std::fabs(a.re * b.im - a.im * b.re));
    }

    Real sine, cosine, height;
};

template <class Real>
constexpr Complex<Real> asin(Complex<Real> x) {
    const Inverses<Real> of(x);
    return {of.sine, std::copysign(of.height, x.im)};
}

template <class Real>
constexpr Complex<Real> acos(Complex<Real> x) {
    const Inverses<Real> of(x);
    return {of.cosine, std::copysign(of.height, -x.im)};
}

template <class Real>
constexpr Complex<Real> asinh(Complex<Real> x) {
    return over_i(asin(times_i(x)));
}

template <class Real>
constexpr Complex<Real> acosh(Complex<Real> x) {
    const Inverses<Real> of(x);
    return {of.height, std::copysign(of.cosine, x.im)};
}

template <class Real>
constexpr Complex<Real> atanh(Complex<Real> x) {
    const Real a = std::fabs(x.re), b = std::fabs(x.im);
    Real re = 0, im = is_nan(b) ? b : Real(kPi / 2);
    if (larger_part(x) <= kFarOut || (is_nan(x) && !is_infinite(x))) {
        const Real gap = std::hypot(1 - a, b);
        re = gap < 1 / kFarOut ? (Real(kLn2) - std::log(gap)) / 2
                               : std::log1p(4 * a / (gap * gap)) / 4;
        im = std::atan2(2 * b, (1 - a) * (1 + a) - b * b) / 2;
    } else if (is_finite(x)) {
        const Real half_length = std::hypot(a / 2, b / 2);
        re = a / 4 / half_length / half_length;
    }
    return {std::copysign(re, x.re), std::copysign(im, x.im)};
}

template <class Real>
constexpr Complex<Real> atan(Complex<Real> x) {
    return over_i(atanh(times_i(x)));
}

} // namespace blasgpu::functors
