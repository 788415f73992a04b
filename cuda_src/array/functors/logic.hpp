// The functors that compare, test and choose, and those on bits.
#pragma once

#include "array/functors/arithmetic.hpp"

namespace blasgpu::functors {

template <class T>
constexpr bool equal(T x, T y) {
    if constexpr (std::is_arithmetic_v<T>)
        return x == y;
    else
        return (x.re == y.re) & (x.im == y.im);
}

template <class T>
constexpr bool not_equal(T x, T y) {
    return !equal(x, y);
}

template <class T>
constexpr bool less(T x, T y) {
    return x < y;
}

template <class T>
constexpr bool less_equal(T x, T y) {
    return x <= y;
}

template <class T>
constexpr bool greater(T x, T y) {
    return x > y;
}

template <class T>
constexpr bool greater_equal(T x, T y) {
    return x >= y;
}

template <class T>
constexpr bool logical_and(T x, T y) {
    return is_nonzero(x) & is_nonzero(y);
}

template <class T>
constexpr bool logical_or(T x, T y) {
    return is_nonzero(x) | is_nonzero(y);
}

template <class T>
constexpr bool logical_xor(T x, T y) {
    return is_nonzero(x) != is_nonzero(y);
}

template <class T>
constexpr bool logical_not(T x) {
    return !is_nonzero(x);
}

template <class T>
constexpr bool is_nan(T x) {
    return !equal(x, x);
}

template <class T>
constexpr bool is_infinite(T x) {
    if constexpr (std::is_arithmetic_v<T>)
        return std::fabs(x) == std::numeric_limits<T>::infinity();
    else
        return is_infinite(x.re) | is_infinite(x.im);
}

template <class T>
constexpr bool is_finite(T x) {
    return !is_nan(x) & !is_infinite(x);
}

template <class Real>
constexpr Real larger_part(Real x) {
    return std::fabs(x);
}

template <class Real>
constexpr Real larger_part(Complex<Real> x) {
    return std::fmax(std::fabs(x.re), std::fabs(x.im));
}

template <class Real>
constexpr bool sign_bit(Real x) {
    return copy_sign(Real(1), x) < 0;
}

template <class T>
constexpr T select(T x, T y, T z) {
    return is_nonzero(x) ? y : z;
}

template <class T>
constexpr T mask(T x, T y) {
    return select(y, x, T{});
}

template <class Whole>
constexpr Whole bitwise_and(Whole x, Whole y) {
    return x & y;
}

template <class Whole>
constexpr Whole bitwise_or(Whole x, Whole y) {
    return x | y;
}

template <class Whole>
constexpr Whole bitwise_xor(Whole x, Whole y) {
    return x ^ y;
}

template <class Whole>
constexpr Whole bitwise_not(Whole x) {
    return ~x;
}

// As in NumPy, a negative count shifts all bits out.
template <class Whole>
constexpr Whole shift_left(Whole x, Whole y) {
    return uint64_t(y) < 64 ? uint64_t(x) << y : 0;
}

template <class Whole>
constexpr Whole shift_right(Whole x, Whole y) {
    return uint64_t(y) < 64 ? x >> y : x >> 63 >> 1;
}

} // namespace blasgpu::functors
