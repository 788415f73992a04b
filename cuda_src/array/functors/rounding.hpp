// The functors that round to whole numbers, and the remainders.
#pragma once

#include "array/functors/arithmetic.hpp"

namespace blasgpu::functors {

template <class T, class Round>
constexpr T round_parts(T x, [[maybe_unused]] Round round) {
    if constexpr (std::is_integral_v<T>)
        return x;
    else if constexpr (std::is_floating_point_v<T>)
        return round(x);
    else
        return {round(x.re), round(x.im)};
}

template <class T>
constexpr T floor(T x) {
    return round_parts(x, [](auto part) { return std::floor(part); });
}

template <class T>
constexpr T ceil(T x) {
    return round_parts(x, [](auto part) { return std::ceil(part); });
}

template <class T>
constexpr T truncate(T x) {
    return round_parts(x, [](auto part) { return std::trunc(part); });
}

template <class T>
constexpr T round_to_even(T x) {
    return round_parts(x, [](auto part) { return std::rint(part); });
}

template <class T>
constexpr T round_away(T x) {
    return round_parts(x, [](auto part) { return std::round(part); });
}

// x y, which the compiler cannot fuse with a later sum.
template <class Real>
constexpr Real rounded_product(Real x, Real y) {
    return std::fma(x, y, Real(0));
}

// With the sign of x. The least integer over -1 would trap.
template <class T>
constexpr T truncated_remainder(T x, T y) {
    if constexpr (std::is_integral_v<T>)
        return y == 0 || (is_negative(y) && y == T(-1)) ? 0 : x % y;
    else
        return std::fmod(x, y);
}

template <class T>
constexpr T remainder(T x, T y) {
    const T rest = truncated_remainder(x, y);
    if (rest != 0) return is_negative(rest) == is_negative(y) ? rest : rest + y;
    if constexpr (std::is_integral_v<T>)
        return 0;
    else
        return std::copysign(rest, y);
}

// It agrees with `remainder`, which the floor of a rounded quotient would not.
template <class T>
constexpr T floor_divide(T x, T y) {
    const T rest = truncated_remainder(x, y);
    const bool is_one_less = rest != 0 && is_negative(rest) != is_negative(y);
    if constexpr (std::is_integral_v<T>) {
        if (is_negative(y) && y == T(-1)) return negate(x);
        return y == 0 ? 0 : x / y - is_one_less;
    } else {
        if (y == 0) return x / y;
        const T near = (x - rest) / y - is_one_less, below = std::floor(near);
        return near == 0 ? std::copysign(near, x / y) : below + (near - below > T(0.5));
    }
}

// x - y round(x / y), where a y with a fraction divides x if it does so but for rounding.
template <class Real, class Round>
constexpr Real forgiving_remainder(Real x, Real y, Round round) {
    const Real quotient = x / y, nearest = std::round(quotient);
    const Real gap = std::fabs((quotient - nearest) / nearest);
    if (y != std::round(y) && gap < std::numeric_limits<Real>::epsilon()) return 0;
    return x - rounded_product(y, round(quotient));
}

template <class T>
constexpr T matlab_mod(T x, T y) {
    if (y == 0) return x;
    if constexpr (std::is_integral_v<T>)
        return remainder(x, y);
    else
        return std::copysign(forgiving_remainder(x, y, [](T q) { return floor(q); }), y);
}

template <class T>
constexpr T matlab_rem(T x, T y) {
    if constexpr (std::is_integral_v<T>)
        return truncated_remainder(x, y);
    else
        return std::copysign(forgiving_remainder(x, y, [](T q) { return truncate(q); }), x);
}

} // namespace blasgpu::functors
