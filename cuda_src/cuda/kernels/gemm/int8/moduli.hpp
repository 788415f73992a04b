// The moduli, and the constants that take integers to their residues and back.
#pragma once

#include <cstdint>

#include "cuda/plan/int8_plan.hpp"

namespace blasgpu::cuda::int8 {

constexpr int kMostModuli = Int8Plan::kMostModuli, kLevels = Int8Plan::kLevels;

// An integer is made positive by adding its type's top bit. Then its bytes times their weights,
// plus an offset, are a small number with the same residue.
struct Modulus {
    uint32_t value;
    float inverse; // rounded up
    // For 64 bits of the real part, and of the imaginary part times a square root of -1.
    uint32_t weights[2][2], offsets[2];
    uint32_t offset_of_sum; // which has 32 bits
};

struct Moduli {
    Modulus at[kMostModuli];
};

// The Chinese remainder theorem for one level, with two moduli at a time. P is the product of them
// all, times 2^spare_bits, and lies just under 2^127. Limbs have 32 bits, with the lowest first.
struct Remainders {
    struct Pair {
        uint32_t weights[2][2]; // for each part of the result and each plane, two of 16 bits
        uint32_t cofactor[4];   // P over both moduli
    } pairs[kMostModuli / 2];
    uint32_t minus_p[4];
    float inverse_p; // times 2^112
    int spare_bits;
};

struct Tables {
    Moduli moduli;
    Remainders remainders[kLevels];
    // Lines whose 2-norms are at most this have products within 0.99 of half the moduli's product.
    // It is 0 for a level that does not exist.
    float most_norm[kLevels];
};

const Tables &tables_for(const Int8Plan &plan);

} // namespace blasgpu::cuda::int8
