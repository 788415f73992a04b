// One element in another type, on the host. Nothing here branches, so that loops can use vectors.
// All of it assumes the default rounding mode.
#pragma once

#include <cmath>
#include <cstring>
#include <type_traits>

#include "base/integers.hpp"

namespace blasgpu {

template <class T>
constexpr bool kIsComplex = false;
template <class Real>
constexpr bool kIsComplex<Complex<Real>> = true;
template <class T>
constexpr bool kIsHalf = std::is_same_v<T, Half> || std::is_same_v<T, BFloat16>;

namespace element {

constexpr int32_t kMagnitude = 0x7fffffff, kInfinity = 0x7f800000;
// A Half lacks this many of a float's fraction bits, and has a smaller bias in its exponent.
constexpr int kHalfLacks = 13;
constexpr int32_t kBiasGap = (127 - 15) << 23;

template <class To, class From>
[[gnu::always_inline]] inline To same_bits(From value) {
    To result;
    std::memcpy(&result, &value, sizeof result);
    return result;
}

[[gnu::always_inline]] inline int32_t pick(bool first, int32_t x, int32_t y) {
    return y ^ ((x ^ y) & -int32_t(first));
}

// Drops the low bits, to the nearest and on a tie to the even.
[[gnu::always_inline]] inline int32_t round_off(uint32_t bits, int dropped) {
    return int32_t((bits + (1u << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped);
}

[[gnu::always_inline]] inline float widened(BFloat16 value) {
    return same_bits<float>(uint32_t(value.bits) << 16);
}

[[gnu::always_inline]] inline float widened(Half value) {
    const int32_t magnitude = value.bits & 0x7fff, moved = magnitude << kHalfLacks;
    const int32_t subnormal = same_bits<int32_t>(float(magnitude) * 0x1p-24f);
    const int32_t finite = pick(magnitude < 0x400, subnormal, moved + kBiasGap);
    const uint32_t sign = uint32_t(value.bits & 0x8000) << 16;
    return same_bits<float>(sign | pick(magnitude < 0x7c00, finite, moved | kInfinity));
}

template <class To>
[[gnu::always_inline]] inline To narrowed(float value) {
    const uint32_t bits = same_bits<uint32_t>(value);
    const int32_t magnitude = bits & kMagnitude, sign = bits >> 16 & 0x8000;
    if constexpr (std::is_same_v<To, BFloat16>) {
        return {uint16_t(sign | pick(magnitude > kInfinity, 0x7fc0, round_off(magnitude, 16)))};
    } else {
        // The floats above 0.5 are as far apart as the subnormal Halfs, so the sum rounds for us.
        const int32_t subnormal =
            same_bits<int32_t>(std::fabs(value) + 0.5f) - same_bits<int32_t>(0.5f);
        const int32_t normal = round_off(magnitude - kBiasGap, kHalfLacks);
        const int32_t number = pick(magnitude < same_bits<int32_t>(0x1p-14f), subnormal,
                                    pick(normal < 0x7c00, normal, 0x7c00));
        return {uint16_t(sign | pick(magnitude > kInfinity, 0x7e00, number))};
    }
}

// Keeps two more fraction bits than a Half has, and sets the last if anything is lost. A float
// holds that exactly, and it is a tie for a later rounding only if the value was one.
[[gnu::always_inline]] inline float rounded_to_odd(double value) {
    constexpr uint64_t lost = (uint64_t(1) << 40) - 1;
    const uint64_t bits = same_bits<uint64_t>(value);
    return float(same_bits<double>((bits | ((bits & lost) + lost)) & ~lost));
}

} // namespace element

// Rounds once, but for integers, which become floats through double.
template <class To, class From>
[[gnu::always_inline]] inline To converted(From value) {
    if constexpr (std::is_same_v<From, To>)
        return value;
    else if constexpr (std::is_integral_v<To> && !kIsHalf<From>)
        return to_integer<To>(value);
    else if constexpr (kIsComplex<From>)
        return {decltype(To::re)(value.re), decltype(To::re)(value.im)};
    else if constexpr (kIsComplex<To>)
        return {converted<decltype(To::re)>(value), 0};
    else if constexpr (kIsHalf<From>)
        return converted<To>(element::widened(value));
    else if constexpr (kIsHalf<To> && std::is_same_v<From, float>)
        return element::narrowed<To>(value);
    else if constexpr (kIsHalf<To>)
        return element::narrowed<To>(element::rounded_to_odd(double(value)));
    else
        return To(double(value));
}

// Without the volatile, GCC 12 drops the rounding of two neighbours that it puts in one vector.
inline double nearest_float(double value) {
    const volatile float rounded = value;
    return rounded;
}

// Calls `body` with a value of the C++ type that stands for a type of sums.
template <class Body>
auto with_sum_type(blasgpu_type type, Body body) {
    switch (type) {
    case BLASGPU_TYPE_F64: return body(double{});
    case BLASGPU_TYPE_COMPLEX_F32: return body(Complex<float>{});
    case BLASGPU_TYPE_COMPLEX_F64: return body(Complex<double>{});
    default: return body(float{});
    }
}

} // namespace blasgpu
