// Arithmetic on one real or complex value. It is constexpr so that kernels can call it too.
#pragma once

#include <cmath>
#include <type_traits>

#include "base/types.hpp"

namespace blasgpu {

template <class Real>
constexpr Complex<Real> operator+(Complex<Real> x, Complex<Real> y) {
    return {x.re + y.re, x.im + y.im};
}

template <class Real>
constexpr Complex<Real> operator-(Complex<Real> x, Complex<Real> y) {
    return {x.re - y.re, x.im - y.im};
}

template <class Real>
constexpr Complex<Real> operator-(Complex<Real> x) {
    return {-x.re, -x.im};
}

// A real factor scales each part by itself, so that an infinite part leaves the other as it is.
template <class Real>
constexpr Complex<Real> operator*(Complex<Real> x, Complex<Real> y) {
    const Real straight_re = x.re * y.re, straight_im = y.im == 0 ? x.im * y.re : x.re * y.im;
    const bool has_real_factor = (x.im == 0) | (y.im == 0);
    return {has_real_factor ? straight_re : straight_re - x.im * y.im,
            has_real_factor ? straight_im : straight_im + x.im * y.re};
}

// Smith's method, which does not square the divisor's parts.
template <class Real>
constexpr Complex<Real> operator/(Complex<Real> x, Complex<Real> y) {
    if (y.im == 0) return {x.re / y.re, x.im / y.re};
    if (std::fabs(y.re) < std::fabs(y.im)) x = {x.im, -x.re}, y = {y.im, -y.re};
    const Real ratio = y.im / y.re, divisor = y.re + y.im * ratio;
    return {(x.re + x.im * ratio) / divisor, (x.im - x.re * ratio) / divisor};
}

template <class Real>
constexpr Real modulus(Real x) {
    return std::fabs(x);
}

template <class Real>
constexpr Real modulus(Complex<Real> x) {
    return std::hypot(x.re, x.im);
}

template <class Real>
constexpr Real conjugate_if_wanted(bool, Real x) {
    return x;
}

template <class Real>
constexpr Complex<Real> conjugate_if_wanted(bool wanted, Complex<Real> x) {
    return {x.re, wanted ? -x.im : x.im};
}

// A real number as a T, which may be complex. A T stays as it is.
template <class T, class Result>
constexpr T as_value(Result result) {
    if constexpr (std::is_floating_point_v<T> && std::is_same_v<Result, bool>)
        return result ? T(1) : T(0); // which GCC can do in vectors, unlike the conversion
    else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<Result, T>)
        return result;
    else
        return {decltype(T::re)(result), 0};
}

} // namespace blasgpu
