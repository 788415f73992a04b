// Values that follow from an element's place alone: ranges and random numbers.
#pragma once

#include "array/axes.hpp"
#include "array/functors/elementary.hpp"
#include "array/functors/rounding.hpp"

namespace blasgpu {

// Philox4x32-10 (Salmon and others, 2011): 128 random bits for each value of a counter.
constexpr std::array<uint32_t, 4> philox(uint64_t seed, uint64_t counter) {
    uint32_t a = uint32_t(counter), b = uint32_t(counter >> 32), c = 0, d = 0;
    uint32_t low_key = uint32_t(seed), high_key = uint32_t(seed >> 32);
    for (int round = 0; round < 10; ++round, low_key += 0x9e3779b9, high_key += 0xbb67ae85) {
        const uint64_t first = uint64_t(0xd2511f53) * a, second = uint64_t(0xcd9e8d57) * c;
        a = uint32_t(second >> 32) ^ b ^ low_key, b = uint32_t(second);
        c = uint32_t(first >> 32) ^ d ^ high_key, d = uint32_t(first);
    }
    return {a, b, c, d};
}

// The middle of one of the equal steps from 0 to 1 that Real can tell apart near 1.
template <class Real>
constexpr Real uniform_of(uint32_t high, [[maybe_unused]] uint32_t low) {
    if constexpr (sizeof(Real) == 4)
        return float(high >> 8 | 1) * 0x1p-24f;
    else
        return double((uint64_t(high) << 32 | low) >> 11 | 1) * 0x1p-53;
}

// By Box and Muller's method. The radius takes all 32 bits in single too, for the sake of the
// tails.
template <class Real>
constexpr Real normal_of(const std::array<uint32_t, 4> &bits) {
    const Real share = sizeof(Real) == 4 ? (Real(bits[0]) + Real(0.5)) * Real(0x1p-32)
                                         : uniform_of<Real>(bits[0], bits[1]);
    const Real turn = Real(functors::kPi) * uniform_of<Real>(bits[2], bits[3]);
    return std::sqrt(-2 * std::log(share)) * std::cos(turn);
}

struct Formula {
    enum class Kind { kRange, kUniform, kNormal } kind;
    bool is_single;
    double start, step;
    uint64_t seed, first;

    // Hands `put` the value at that place, as a float or a double.
    template <class Put>
    constexpr void give(int64_t place, Put put) const {
        if (kind == Kind::kRange) // whose step may be infinite, or whose start -0
            return put(place == 0 ? start : start + functors::rounded_product(double(place), step));
        const std::array<uint32_t, 4> bits = philox(seed, first + place);
        const auto random = [&](auto zero) {
            using Real = decltype(zero);
            put(kind == Kind::kNormal ? normal_of<Real>(bits) : uniform_of<Real>(bits[0], bits[1]));
        };
        is_single ? random(float{}) : random(double{});
    }
};

struct Series : Operands {
    static constexpr const char *kName = "series";
    Formula formula;

    // The second strides count the places in C order.
    Axes axes() const {
        Axes all;
        int64_t count = 1;
        for (int back = 0; back < out.rank; count *= out.length(back++))
            all.add({out.length(back), {out.stride(back), count}});
        all.simplify();
        return all;
    }
};

} // namespace blasgpu
