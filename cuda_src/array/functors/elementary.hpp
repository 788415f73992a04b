// The elementary functions of real values, and powers of integers.
#pragma once

#include "array/functors/exponential.hpp"
#include "array/functors/rounding.hpp"

namespace blasgpu::functors {

constexpr double kLn2 = 0.6931471805599453, kLn10 = 2.302585092994046, kPi = 3.141592653589793;

// Those that are the C library's as they stand.
#define BLASGPU_FUNCTOR(name, function)                                                            \
    template <class Real>                                                                          \
    constexpr Real name(Real x) {                                                                  \
        return function(x);                                                                        \
    }
BLASGPU_FUNCTOR(square_root, std::sqrt)
BLASGPU_FUNCTOR(expm1, std::expm1)
BLASGPU_FUNCTOR(log, std::log)
BLASGPU_FUNCTOR(log1p, std::log1p)
BLASGPU_FUNCTOR(sin, std::sin)
BLASGPU_FUNCTOR(cos, std::cos)
BLASGPU_FUNCTOR(tan, std::tan)
BLASGPU_FUNCTOR(asin, std::asin)
BLASGPU_FUNCTOR(acos, std::acos)
BLASGPU_FUNCTOR(atan, std::atan)
BLASGPU_FUNCTOR(sinh, std::sinh)
BLASGPU_FUNCTOR(cosh, std::cosh)
BLASGPU_FUNCTOR(tanh, std::tanh)
BLASGPU_FUNCTOR(asinh, std::asinh)
BLASGPU_FUNCTOR(acosh, std::acosh)
BLASGPU_FUNCTOR(atanh, std::atanh)
BLASGPU_FUNCTOR(erf, std::erf)
BLASGPU_FUNCTOR(erfc, std::erfc)
#undef BLASGPU_FUNCTOR

template <class T>
constexpr T exp(T x) {
    return exponential(x);
}

template <class Real>
constexpr Real hypot(Real x, Real y) {
    return std::hypot(x, y);
}

template <class Real>
constexpr Real atan2(Real x, Real y) {
    return std::atan2(x, y);
}

template <class Real>
constexpr Real angle(Real x) {
    return x != x ? x : std::copysign(Real(1), x) < 0 ? Real(kPi) : Real(0);
}

template <class Real>
constexpr Real log_add_exp(Real x, Real y) {
    if (x == y) return x + Real(kLn2); // which serves equal infinities too
    return maximum(x, y) + std::log1p(std::exp(-std::fabs(x - y)));
}

// x to the power n, by squaring. `times` gives each product.
template <class T, class Times>
constexpr T by_squaring(T one, T x, uint64_t n, Times times) {
    T result = n & 1 ? x : one;
    while (n >>= 1) {
        x = times(x, x);
        if (n & 1) result = times(result, x);
    }
    return result;
}

// A value with what its rounding lost, so that a few products stay good to the last place.
template <class Real>
struct WithError {
    Real value, error;

    constexpr WithError times(WithError y) const {
        const Real product = rounded_product(value, y.value);
        return {product, std::fma(value, y.value, -product) + (value * y.error + error * y.value)};
    }
    constexpr Real rounded() const { return value + error; }
    constexpr Real reciprocal() const {
        const Real first = 1 / value;
        return first + first * (std::fma(-first, value, Real(1)) - first * error);
    }
};

// A GPU's pow, log2 and log10 may miss by an ulp even where the result is a whole number, and
// programs make sizes and indices of those. So such results are found apart.
template <class T>
constexpr T power(T x, T y) {
    if constexpr (std::is_integral_v<T>) {
        if (is_negative(y) && absolute(x) != 1) return 0;
        return by_squaring<T>(1, x, y, [](T a, T b) { return multiply(a, b); });
    } else {
        using Limits = std::numeric_limits<T>;
        if (y == 2) return x * x;
        if (y == std::trunc(y) && std::fabs(y) < Limits::max_exponent) {
            const auto result = by_squaring<WithError<T>>(
                {1, 0}, {x, 0}, unsigned(std::fabs(y)), [](auto a, auto b) { return a.times(b); });
            const T size = std::fabs(result.value);
            if (size >= Limits::min() && size <= Limits::max())
                return y < 0 ? result.reciprocal() : result.rounded();
        }
        return y == T(0.5) && x > 0 ? std::sqrt(x) : std::pow(x, y);
    }
}

template <class Real>
constexpr Real log2(Real x) {
    int exponent = 0;
    return std::frexp(x, &exponent) == Real(0.5) ? Real(exponent - 1) : std::log2(x);
}

template <class Real>
constexpr Real log10(Real x) {
    const Real result = std::log10(x), whole = std::rint(result);
    if (!(std::fabs(result - whole) < Real(1e-5) && std::fabs(whole) <= 22)) return result;
    const Real ten_to =
        by_squaring<Real>(1, 10, unsigned(std::fabs(whole)), [](Real a, Real b) { return a * b; });
    return x == (whole < 0 ? 1 / ten_to : ten_to) ? whole : result;
}

} // namespace blasgpu::functors
