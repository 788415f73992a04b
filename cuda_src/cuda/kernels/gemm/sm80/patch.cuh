// One warp's part of a tile, for every type but FP64.
#pragma once

#include "cuda/kernels/gemm/formats/real_lines.cuh"
#include "cuda/kernels/gemm/sm80/main_loop.cuh"

namespace blasgpu::cuda::sm80 {

// A stage has some chunks of 16 bytes of each line. One instruction takes two, in one turn.
constexpr int kTurnBytes = 32;
// Of the recipes whose operands are packed.
constexpr int kStageBytes = 64, kStageChunks = kStageBytes / 16,
              kStageTurns = kStageBytes / kTurnBytes;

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

// Adds to the first or the last 8 columns of 16 x 16 sums, which lie as in an Accumulator.
template <class Value, class Sum>
__device__ void multiply_half(Sum *sums, const FragmentOfA &a, const FragmentOfB &b, int half) {
    mma<Value>(*reinterpret_cast<Sum(*)[4]>(sums + 4 * half), a.words,
               {b.words[2 * half], b.words[2 * half + 1]});
}
template <class Value, class Sum>
__device__ void multiply_square(Sum *sums, const FragmentOfA &a, const FragmentOfB &b) {
    multiply_half<Value>(sums, a, b, 0), multiply_half<Value>(sums, a, b, 1);
}

// The warps of a block go down its tile first.
template <class Value, int Rows, int Cols, int WarpsDown, int StageBytes>
struct Patch {
    static constexpr int kDown = Rows / 16, kAcross = Cols / 16;

    std::conditional_t<sizeof(Value) == 1, int, float> squares[kDown][kAcross][8] = {};

    __device__ static int first_row() { return threadIdx.x / 32 % WarpsDown * Rows; }
    __device__ static int first_col() { return threadIdx.x / 32 / WarpsDown * Cols; }

    // Adds up a piece. Factors are read one turn ahead, so the last of a stage wait in registers
    // for the next one. `runs_in(stage)` gives Fragment::load's `run_at` for A and for B, which
    // also takes two constants to add to the line and the chunk.
    template <bool AKMajor = true, bool BKMajor = true, class Stage, int Stages, class Copy,
              class RunsIn, class... More>
    __device__ void add_steps(int steps, Stage (&stages)[Stages], Copy copy, RunsIn runs_in,
                              More... for_the_loop) {
        Factors even, odd{};
        for_each_step(
            steps, stages, copy,
            [&](int, const Stage &stage, auto refill) {
                const auto [of_a, of_b] = runs_in(stage);
#pragma unroll
                for (int turn = 0; turn < StageBytes / kTurnBytes; turn += 2) {
                    read<AKMajor, BKMajor>(even, turn, of_a, of_b);
                    add(odd);
                    if (turn == 0) refill();
                    read<AKMajor, BKMajor>(odd, turn + 1, of_a, of_b);
                    add(even);
                }
            },
            for_the_loop...);
        add(odd);
    }

private:
    struct Factors {
        FragmentOfA a[kDown];
        FragmentOfB b[kAcross];
    };

    template <bool AKMajor, bool BKMajor, class OfA, class OfB>
    __device__ static void read(Factors &into, int turn, OfA of_a, OfB of_b) {
        const auto square = [turn](auto run_at, int index) {
            return [=](int line, int chunk, int run) {
                return run_at(line, chunk, run, 16 * index, 2 * turn);
            };
        };
#pragma unroll
        for (int i = 0; i < kDown; ++i)
            into.a[i].template load<AKMajor>(first_row(), 0, square(of_a, i));
#pragma unroll
        for (int j = 0; j < kAcross; ++j)
            into.b[j].template load<BKMajor>(first_col(), 0, square(of_b, j));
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
        for (int j = 0; j < 2 * kAcross; ++j)
#pragma unroll
            for (int i = 0; i < kDown; ++i)
                multiply_half<Value>(squares[i][j / 2], factors.a[i], factors.b[j / 2], j % 2);
    }
};

} // namespace blasgpu::cuda::sm80
