// How a value is stored as an integer or a bool. It is constexpr so that kernels can use it too.
#pragma once

#include <limits>
#include <type_traits>

#include "base/types.hpp"

namespace blasgpu {

template <class T>
constexpr bool is_nonzero(T x) {
    if constexpr (std::is_arithmetic_v<T>)
        return x != 0;
    else
        return (x.re != 0) | (x.im != 0);
}

// An integer wraps. A float stops at the limits, where a cast would be undefined.
template <class To, class From>
constexpr To to_integer(From x) {
    using Limits = std::numeric_limits<To>;
    if constexpr (std::is_same_v<To, bool>) {
        return is_nonzero(x);
    } else if constexpr (std::is_integral_v<From>) {
        return To(x);
    } else if constexpr (std::is_floating_point_v<From>) {
        constexpr From lowest = Limits::min(), beyond = From(Limits::max() / 2 + 1) * 2;
        return x >= beyond ? Limits::max() : x > lowest ? To(x) : x == x ? Limits::min() : 0;
    } else {
        return to_integer<To>(x.re);
    }
}

} // namespace blasgpu
