// From doubles to residues and back, with no FP64 arithmetic: most GPUs have few units for that.
#pragma once

#include "cuda/kernels/gemm/int8/moduli.hpp"

namespace blasgpu::cuda::int8 {

constexpr int kExponentBias = 1023;

// The oldest GPUs lack these instructions, and never run these kernels.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 610
// sum + the four products of bytes.
__device__ inline uint32_t dot_bytes(uint32_t a, uint32_t b, uint32_t sum) {
    return __dp4a(a, b, sum);
}
// sum + the two halves of `a` times the lower or the upper two bytes of `b`.
__device__ inline uint32_t dot_halves(uint32_t a, uint32_t b, bool upper, uint32_t sum) {
    return upper ? __dp2a_hi(a, b, sum) : __dp2a_lo(a, b, sum);
}
#else
__device__ inline uint32_t dot_bytes(uint32_t, uint32_t, uint32_t) { return __trap(), 0; }
__device__ inline uint32_t dot_halves(uint32_t, uint32_t, bool, uint32_t) { return __trap(), 0; }
#endif

__device__ inline uint32_t lowest_bytes(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    return __byte_perm(__byte_perm(a, b, 0x40), __byte_perm(c, d, 0x40), 0x5410);
}

// 2^63 + the integer nearest to x 2^shift, which must be below 2^63 in magnitude.
__device__ inline uint64_t biased_integer(double x, int shift, bool negated) {
    const uint64_t bits = __double_as_longlong(x), top = uint64_t(1) << 63;
    const unsigned excess = kExponentBias + 62 - shift - (__double2hiint(x) >> 20 & 0x7ff);
    const uint64_t digits = bits << 11 | top, twice = digits >> excess % 64;
    // A tie goes to the even neighbour, or else data with few bits to spare would lean one way.
    const bool goes_up = (twice << excess % 64 != digits) | (twice >> 1 & 1);
    const uint64_t nearest = excess < 64 ? (twice + goes_up) >> 1 : 0;
    return (__double2hiint(x) < 0) != negated ? top - nearest : top + nearest;
}

// Below 2048 times the modulus, and with the residue of that integer, or of a root of -1 times it.
__device__ inline uint32_t folded(uint64_t biased, const Modulus &modulus, int part) {
    return dot_bytes(uint32_t(biased >> 32), modulus.weights[part][1],
                     dot_bytes(uint32_t(biased), modulus.weights[part][0], modulus.offsets[part]));
}

// An integer below 2^23 has the bits of a subnormal float, whose products round to integers.
// This gives the residue nearest to 0, which fits a signed byte.
__device__ inline uint32_t centred_residue(uint32_t x, const Modulus &modulus) {
    return x - modulus.value * __float_as_uint(__fmul_rn(__uint_as_float(x), modulus.inverse));
}

// From 0 up.
__device__ inline uint32_t residue_of_sum(int sum, const Modulus &modulus) {
    const uint32_t x = dot_bytes(sum ^ 1u << 31, modulus.weights[0][0], modulus.offset_of_sum);
    return x - modulus.value * __float_as_uint(__fmul_rz(__uint_as_float(x), modulus.inverse));
}

// Finds an integer from its residues, exactly.
class Rebuilt {
public:
    // `term` is the sum of the pair's residues times their weights.
    __device__ void add(uint32_t term, const uint32_t (&limbs)[4]) {
#pragma unroll
        for (int i = 0; i < 4; ++i) sums_[i] += uint64_t(term) * limbs[i];
    }

    // After the last pair: the integer over 2^shift, rounded once. It must be 0 or normal.
    __device__ double finish(const Remainders &table, int shift) {
        // The integer is well within P / 2, so floats find the multiple of P that is to go.
        const float top = float(uint32_t((sums_[3] + (sums_[2] >> 32)) >> 16));
        add(__float_as_uint(fmaf(top, table.inverse_p, 0x1p23f)) & 0x7fffff, table.minus_p);
#pragma unroll
        for (int i = 1; i < 4; ++i) sums_[i] += sums_[i - 1] >> 32;
        int w0 = sums_[0], w1 = sums_[1], w2 = sums_[2], w3 = sums_[3];

        int exponent = 64 - table.spare_bits - shift;
        if (__builtin_expect(w3 == w2 >> 31, 0)) {
            if ((w0 | w1 | w2) == 0) return 0;
            do w3 = w2, w2 = w1, w1 = w0, w0 = 0, exponent -= 32;
            while (w3 == w2 >> 31);
        }
        // The last of the leading 64 bits stands for all below it.
        const int spare = __clz(w3 ^ w3 >> 31) - 1;
        const uint64_t leading = uint64_t(__funnelshift_l(w2, w3, spare)) << 32 |
                                 __funnelshift_l(w1, w2, spare) | (uint32_t(w1) << spare || w0);
        const double rounded = __ll2double_rn(leading);
        return __hiloint2double(__double2hiint(rounded) + (exponent - spare) * (1 << 20),
                                __double2loint(rounded));
    }

private:
    uint64_t sums_[4] = {};
};

} // namespace blasgpu::cuda::int8
