// Writing the strip of 16 real lines of A that one warp holds in an Accumulator.
#pragma once

#include "cuda/kernels/gemm/formats/real_lines.cuh"
#include "cuda/kernels/gemm/target.cuh"
#include "cuda/kernels/gemm/work.cuh"

namespace blasgpu::cuda {

constexpr int kStripLines = 16;

// Where element `e` of an Accumulator lies, from the thread's first.
constexpr int line_offset(int e) { return e / 2 % 2 * 8; }
constexpr int col_offset(int e) { return e / 4 * 8 + e % 2; }

__device__ inline int first_line_of_thread(unsigned thread = threadIdx.x) {
    return thread / 32 * kStripLines + thread % 32 / 4;
}
__device__ inline int first_col_of_thread(unsigned thread = threadIdx.x) { return thread % 4 * 2; }

// The other way round, within a block.
struct SumPlace {
    int thread, e;
};
__device__ inline SumPlace place_of_sum(int line, int col) {
    return {line / kStripLines * 32 + line % 8 * 4 + col % 8 / 2,
            col / 8 * 4 + line / 8 % 2 * 2 + col % 2};
}

// A bit for each of a thread's 64 sums.
using SumMask = uint64_t;
constexpr SumMask kAllSums = ~0ull, kUpperLineSums = 0x3333333333333333;

// The piece's target, from this thread's first element on.
template <class Stored>
__device__ Target<Stored> target_of_thread(const Target<Stored> &tile, const Work &work,
                                           unsigned thread = threadIdx.x) {
    const int strip_line = work.rank * kBlockLines + thread / 32 * kStripLines;
    return tile.from(strip_line / kRealsIn<Stored> + thread % 32 / 4, first_col_of_thread(thread));
}

// `chosen` has a bit for each of the first 32 sums, which serves the later ones too.
template <class Stored, int Count>
__device__ void write_strip(const float (&sums)[Count], const Target<Stored> &strip,
                            uint32_t chosen = ~0u) {
    // The sums are finished in stretches, which leaves registers for C.
    constexpr int stretch = std::min(Count, 32);
    // A complex sum has its imaginary part in the lower of the thread's two lines.
    const auto element = [](int i) { return kIsComplex<Stored> ? i / 2 * 4 + i % 2 : i; };
#pragma unroll
    for (int first = 0; first < Count; first += stretch) {
        const Target<Stored> target = strip.from(0, col_offset(first));
        const auto place = [&](int i) {
            return target.place(line_offset(element(i)), col_offset(element(i)))
                .only_if(chosen >> element(i) & 1);
        };
        target.template write<stretch / kRealsIn<Stored>>(place, [&](int i) {
            const float *sum = &sums[first + element(i)];
            if constexpr (kIsComplex<Stored>)
                return Stored{sum[0], sum[2]};
            else
                return sum[0];
        });
    }
}

} // namespace blasgpu::cuda
