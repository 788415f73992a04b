// One warp's part of a tile, for every type but FP64.
#pragma once

#include "cuda/kernels/gemm/formats/real_lines.cuh"
#include "cuda/kernels/gemm/sm80/main_loop.cuh"

namespace blasgpu::cuda::sm80 {

// A stage has this much of each line, in chunks of 16 bytes. One instruction takes two chunks.
constexpr int kStageBytes = 64, kStageChunks = kStageBytes / 16, kStageTurns = kStageChunks / 2;

// 16 lines by two chunks, as `mma` takes them: as one A, or as two Bs.
template <Side Of>
struct Fragment {
    uint32_t words[4];

    // `run_at(line, chunk, run)` gives the address of one run of the square that starts there.
    template <bool KMajor = true, class RunAt>
    __device__ void load(int first_line, int turn, RunAt run_at, unsigned thread = threadIdx.x) {
        const int lane = thread % 32, minor = lane / 8 % 2, major = lane / 16;
        load_matrices<!KMajor>(words,
                               run_at(first_line + 8 * (Of == Side::kA ? minor : major),
                                      2 * turn + (Of == Side::kA ? major : minor), lane % 8));
    }
};
using FragmentOfA = Fragment<Side::kA>;
using FragmentOfB = Fragment<Side::kB>;

// Adds to 16 x 16 sums, which lie as in an Accumulator.
template <class Value, class Sum>
__device__ void multiply_square(Sum *sums, const FragmentOfA &a, const FragmentOfB &b) {
#pragma unroll
    for (int j = 0; j < 2; ++j)
        mma<Value>(*reinterpret_cast<Sum(*)[4]>(sums + 4 * j), a.words,
                   {b.words[2 * j], b.words[2 * j + 1]});
}

// The warps of a block go down its tile first.
template <class Value, int Rows, int Cols, int WarpsDown>
struct Patch {
    static constexpr int kDown = Rows / 16, kAcross = Cols / 16;

    std::conditional_t<sizeof(Value) == 1, int, float> squares[kDown][kAcross][8] = {};

    __device__ static int first_row() { return threadIdx.x / 32 % WarpsDown * Rows; }
    __device__ static int first_col() { return threadIdx.x / 32 / WarpsDown * Cols; }

    // Adds up a piece. Factors are read one turn ahead, so the last of a stage wait in registers
    // for the next one. `runs_in(stage)` gives Fragment::load's `run_at` for A and for B.
    template <bool AKMajor = true, bool BKMajor = true, class Stage, int Stages, class Copy,
              class RunsIn, class Settle = AsItLands>
    __device__ void add_steps(int steps, Stage (&stages)[Stages], Copy copy, RunsIn runs_in,
                              Settle settle = {}) {
        static_assert(kStageTurns == 2);
        Factors first, second{};
        for_each_step(
            steps, stages, copy,
            [&](int, const Stage &stage, auto refill) {
                const auto [of_a, of_b] = runs_in(stage);
                read<AKMajor, BKMajor>(first, 0, of_a, of_b);
                add(second);
                refill();
                read<AKMajor, BKMajor>(second, 1, of_a, of_b);
                add(first);
            },
            settle);
        add(second);
    }

private:
    struct Factors {
        FragmentOfA a[kDown];
        FragmentOfB b[kAcross];
    };

    template <bool AKMajor, bool BKMajor, class OfA, class OfB>
    __device__ static void read(Factors &into, int turn, OfA of_a, OfB of_b) {
#pragma unroll
        for (int i = 0; i < kDown; ++i)
            into.a[i].template load<AKMajor>(first_row() + 16 * i, turn, of_a);
#pragma unroll
        for (int j = 0; j < kAcross; ++j)
            into.b[j].template load<BKMajor>(first_col() + 16 * j, turn, of_b);
    }

    __device__ void add(Factors factors) {
        const auto round = [](auto &fragments) {
#pragma unroll
            for (auto &fragment : fragments)
#pragma unroll
                for (uint32_t &word : fragment.words) word = nearest_tf32(word);
        };
        if constexpr (std::is_same_v<Value, float>) round(factors.a), round(factors.b);
#pragma unroll
        for (int j = 0; j < kAcross; ++j)
#pragma unroll
            for (int i = 0; i < kDown; ++i)
                multiply_square<Value>(squares[i][j], factors.a[i], factors.b[j]);
    }
};

} // namespace blasgpu::cuda::sm80
