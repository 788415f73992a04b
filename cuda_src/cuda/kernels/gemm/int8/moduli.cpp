#include "cuda/kernels/gemm/int8/moduli.hpp"

#include <cmath>

namespace blasgpu::cuda::int8 {
namespace {

__extension__ using Wide = unsigned __int128;

// The largest that are pairwise coprime and fit a byte. Complex ones need a square root of -1.
constexpr uint32_t kValues[2][kMostModuli] = {
    {256, 255, 253, 251, 247, 241, 239, 233, 229, 227, 223, 217, 211, 199, 197, 193},
    {241, 233, 229, 221, 205, 197, 193, 181, 173, 157, 149, 137, 113, 109, 101, 97}};

// The x for which x * factor is `wanted`, modulo p.
uint32_t quotient(uint32_t wanted, Wide factor, uint32_t p) {
    uint32_t x = 0;
    while (x * uint32_t(factor % p) % p != wanted) ++x;
    return x;
}

// Or else 0.
uint32_t root_of_minus_one(uint32_t p) {
    uint32_t root = p - 1;
    while (root > 0 && root * root % p != p - 1) --root;
    return root;
}

Modulus modulus_of(uint32_t p) {
    Modulus modulus{};
    modulus.value = p;
    modulus.inverse = 1.0f / float(p);
    if (double(modulus.inverse) * p < 1) modulus.inverse = std::nextafter(modulus.inverse, 1.0f);
    for (const int part : {0, 1}) {
        const Wide factor = part == 0 ? 1 : root_of_minus_one(p);
        for (int byte = 0; byte < 8; ++byte)
            modulus.weights[part][byte / 4] |= uint32_t((factor << 8 * byte) % p) << byte % 4 * 8;
        modulus.offsets[part] = p - uint32_t((factor << 63) % p);
    }
    modulus.offset_of_sum = p - (1u << 31) % p;
    return modulus;
}

void set_limbs(uint32_t (&limbs)[4], Wide value) {
    for (int i = 0; i < 4; ++i) limbs[i] = uint32_t(value >> 32 * i);
}

Remainders remainders_of(const uint32_t *values, int count, int reals, Wide product) {
    Remainders table{};
    while ((product << table.spare_bits) >> 126 == 0) ++table.spare_bits;
    const Wide whole = product << table.spare_bits;
    set_limbs(table.minus_p, -whole);
    table.inverse_p = float(0x1p112 / double(whole));
    for (int i = 0; i < count; ++i) {
        const uint32_t p = values[i], partner = (i ^ 1) < count ? values[i ^ 1] : 1;
        Remainders::Pair &pair = table.pairs[i / 2];
        set_limbs(pair.cofactor, whole / (p * partner));
        // Two planes hold re + root im and re - root im. Their sum and difference give the parts.
        for (int part = 0; part < reals; ++part)
            for (int plane = 0; plane < reals; ++plane) {
                const uint32_t multiple = reals * (part == 0 ? 1 : root_of_minus_one(p));
                const uint32_t weight =
                    quotient(part && plane ? p - 1 : 1, product / p % p * multiple, p);
                pair.weights[part][plane] |= weight * partner << i % 2 * 16;
            }
    }
    return table;
}

Tables tables_of(int reals) {
    const uint32_t *values = kValues[reals - 1];
    Tables tables{};
    Wide product = 1;
    for (int i = 0; i < kMostModuli; ++i) {
        tables.moduli.at[i] = modulus_of(values[i]);
        product *= values[i];
        const int level = i + 1 - Int8Plan::fewest_moduli(reals);
        if (level < 0) continue;
        tables.remainders[level] = remainders_of(values, i + 1, reals, product);
        tables.most_norm[level] = float(0.99 * std::sqrt(double(product) / 2));
    }
    return tables;
}

} // namespace

const Tables &tables_for(const Int8Plan &plan) {
    static const Tables tables[] = {tables_of(1), tables_of(2)};
    return tables[plan.reals - 1];
}

} // namespace blasgpu::cuda::int8
