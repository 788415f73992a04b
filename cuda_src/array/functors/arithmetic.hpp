// What the rows of routines/operators.py do to one element. T is a 64-bit integer, a float, a
// double or a Complex, as far as the row allows. They are constexpr so that the GPU and the CPU
// share them.
#pragma once

#include <type_traits>

#include "array/functors/complex.hpp"
#include "base/integers.hpp"

namespace blasgpu::functors {

// The type in which T's arithmetic wraps, where an overflow would be undefined.
template <class T>
using Wrapping = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;

template <class T>
constexpr bool is_negative([[maybe_unused]] T x) {
    if constexpr (std::is_unsigned_v<T>)
        return false;
    else
        return x < 0;
}

template <class T>
constexpr T add(T x, T y) {
    return Wrapping<T>(x) + Wrapping<T>(y);
}

template <class T>
constexpr T subtract(T x, T y) {
    return Wrapping<T>(x) - Wrapping<T>(y);
}

template <class T>
constexpr T multiply(T x, T y) {
    return Wrapping<T>(x) * Wrapping<T>(y);
}

template <class T>
constexpr T divide(T x, T y) {
    return x / y;
}

template <class T>
constexpr T negate(T x) {
    return -Wrapping<T>(x);
}

template <class T>
constexpr T copy(T x) {
    return x;
}

template <class T>
constexpr T maximum(T x, T y) {
    return (x >= y) | (x != x) ? x : y;
}

template <class T>
constexpr T minimum(T x, T y) {
    return (x <= y) | (x != x) ? x : y;
}

template <class T>
constexpr T clip(T x, T y, T z) {
    return minimum(maximum(x, y), z);
}

template <class T>
constexpr T maximum_number(T x, T y) {
    return (x >= y) | (y != y) ? x : y;
}

template <class T>
constexpr T minimum_number(T x, T y) {
    return (x <= y) | (y != y) ? x : y;
}

template <class T>
constexpr auto absolute(T x) {
    if constexpr (std::is_integral_v<T>)
        return is_negative(x) ? negate(x) : x;
    else
        return modulus(x);
}

template <class T>
constexpr T sign(T x) {
    return x > 0 ? T(1) : is_negative(x) ? T(-1) : x;
}

template <class Real>
constexpr Complex<Real> sign(Complex<Real> x) {
    const Real length = modulus(x);
    return length == 0 ? x : Complex<Real>{x.re / length, x.im / length};
}

template <class Real>
constexpr Real copy_sign(Real x, Real y) {
    return std::copysign(x, y);
}

template <class Real>
constexpr Real next_after(Real x, Real y) {
    return std::nextafter(x, y);
}

} // namespace blasgpu::functors
