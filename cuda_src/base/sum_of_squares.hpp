// Blue's method: values whose squares would leave the range are scaled, and summed apart. It starts
// as zeros, and is constexpr so that kernels can use it.
#pragma once

#include <cmath>

namespace blasgpu {

struct SumOfSquares {
    static constexpr double kSmallBelow = 0x1p-511, kSmallScale = 0x1p563;
    static constexpr double kLargeAbove = 0x1p480, kLargeScale = 0x1p-544;
    double small, middle, large;

    template <class Real>
    constexpr void take(Real value) {
        // No square of a float leaves the range of a double.
        const bool is_wide = sizeof value == 8;
        const bool is_small = is_wide && std::fabs(value) < kSmallBelow;
        const bool is_large = is_wide && std::fabs(value) > kLargeAbove;
        const double x = value * (is_small ? kSmallScale : is_large ? kLargeScale : 1);
        if (is_small) small += x * x;
        if (is_large) large += x * x;
        if (!is_small && !is_large) middle += x * x;
    }
    // Takes the plain sum of a few squares, unless that may have lost something to the range.
    constexpr bool took_unscaled(double sum) {
        const bool is_safe = sum > 0x1p-700 && sum < 0x1p900;
        if (is_safe) middle += sum;
        return is_safe;
    }
    constexpr SumOfSquares join(SumOfSquares other) const {
        return {small + other.small, middle + other.middle, large + other.large};
    }
    constexpr double root() const {
        if (large > 0) return std::sqrt(large + middle * kLargeScale * kLargeScale) / kLargeScale;
        if (small == 0 || !(middle < 0x1p-800)) return std::sqrt(middle);
        return std::sqrt(small + middle * kSmallScale * kSmallScale) / kSmallScale;
    }
};

} // namespace blasgpu
