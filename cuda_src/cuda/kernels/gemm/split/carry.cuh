// A second level of summation for both formats, which keeps its error from growing with k.
//
// An addition's rounding error is in proportion to the sum. So now and then the upper 16 bits of
// each sum move to shared memory, and what is left in the register is 2^7 times smaller or less.
// Whole floats would not fit there beside the ring of operands.
#pragma once

#include "cuda/kernels/gemm/split/gemm.cuh"

namespace blasgpu::cuda {

// The k-blocks between two such moves: a quarter of k, within limits. Short spans are more
// accurate, and long ones faster.
__device__ inline int span_blocks(int k_blocks) { return min(max(k_blocks / 4, 4), 16); }

// A warpgroup's upper halves, eight to a thread in each 16-byte word.
using CarrySpace = uint4[8][kWarpgroupThreads];

class Carry {
public:
    __device__ explicit Carry(CarrySpace &space) : space_(space) {}

    // Leaves carried + sum unchanged, but for one rounding of the small remainder.
    __device__ void take_from(SplitSums &sums) {
#pragma unroll
        for (int word = 0; word < 8; ++word) {
            const uint4 old = read(word);
            float *sum = &sums[8 * word];
            slot(word) = {take_pair(old.x, sum), take_pair(old.y, sum + 2),
                          take_pair(old.z, sum + 4), take_pair(old.w, sum + 6)};
        }
        in_use_ = true;
    }

    __device__ void return_to(SplitSums &sums) const {
        if (!in_use_) return;
#pragma unroll
        for (int word = 0; word < 8; ++word) {
            const Eight carried = last_taken(word);
#pragma unroll
            for (int i = 0; i < 8; ++i) sums[8 * word + i] += carried[i];
        }
    }

    // For sums that change threads: `move` gets a thread's words, in the order of its sums.
    template <class Move>
    __device__ void rearrange(Move move) {
        if (!in_use_) return;
        uint4 words[8];
#pragma unroll
        for (int word = 0; word < 8; ++word) words[word] = slot(word);
        move(words);
#pragma unroll
        for (int word = 0; word < 8; ++word) slot(word) = words[word];
    }

    // The upper halves of eight sums, as they were at the last move.
    struct Eight {
        uint32_t pairs[4];

        __device__ float operator[](int i) const { return of_bf16_pair(pairs[i / 2], i % 2); }
    };
    __device__ Eight last_taken(int word) const {
        const uint4 carried = read(word);
        return {{carried.x, carried.y, carried.z, carried.w}};
    }

private:
    // Inf stays in the register, since taking it away would leave NaN.
    __device__ static uint32_t take_pair(uint32_t old, float *sums) {
        const uint32_t pair =
            finite_bf16_pair(of_bf16_pair(old, 0) + sums[0], of_bf16_pair(old, 1) + sums[1]);
#pragma unroll
        for (int i = 0; i < 2; ++i) sums[i] += of_bf16_pair(old, i) - of_bf16_pair(pair, i);
        return pair;
    }

    __device__ uint4 &slot(int word) const { return space_[word][threadIdx.x % kWarpgroupThreads]; }
    __device__ uint4 read(int word) const { return in_use_ ? slot(word) : uint4{}; }

    CarrySpace &space_;
    bool in_use_ = false;
};

} // namespace blasgpu::cuda
