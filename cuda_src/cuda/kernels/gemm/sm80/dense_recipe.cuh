// The main loop for FP16, BF16 and TF32: one product, with float sums.
#pragma once

#include "cuda/kernels/gemm/sm80/half_tile.cuh"
#include "cuda/kernels/gemm/sm80/slab.cuh"

namespace blasgpu::cuda::sm80 {

template <class T>
struct DenseGemm {
    DeviceGemm<T> gemm;
    LineSet<T> a, b; // as the recipe can take them
    uintptr_t a_end, b_end;
};

template <class T, int Rows, int Cols, int WarpsDown, int WarpsAcross, int StageBytes, int Stages,
          int Blocks>
struct DenseRecipe : UsualRecipe {
    using Problem = DenseGemm<T>;
    using Element = T;
    static constexpr int kRows = Rows, kCols = Cols, kDepth = StageBytes / sizeof(T),
                         kStep = kDepth;
    static constexpr int kThreads = 32 * WarpsDown * WarpsAcross, kBlocksPerMultiprocessor = Blocks;
    using Sums = Patch<T, Rows / WarpsDown, Cols / WarpsAcross, WarpsDown, StageBytes>;

    // The largest tile has no registers for that, and its products repay a copy.
    static constexpr bool kTakesAnyAlignment = kIsHalf<T> && Blocks > 1;

    struct Stage {
        Slab<Rows, StageBytes, kTakesAnyAlignment> a;
        Slab<Cols, StageBytes, kTakesAnyAlignment> b;
    };
    // The sums leave in rounds. The padding spreads a warp's columns over the banks.
    static constexpr int kRoundCols = std::min(Cols, 128);
    union Memory {
        Stage stages[Stages];
        float finished[kRoundCols][Rows + 4];
        HalfTile<T, Rows, kIsHalf<T> ? Cols : 1> halves;
    };

    __device__ static void compute(const Problem &problem, const Work &work, Memory &memory) {
        Sums sums;
        if constexpr (kIsHalf<T>)
            with_constants(problem.a.k_major, problem.b.k_major, [&](auto a, auto b) {
                multiply<a.value, b.value>(sums, problem, work, memory);
            });
        else
            multiply<true, true>(sums, problem, work, memory);
        if (wrote_halves(sums, problem.gemm, work.piece, memory)) return;
#pragma unroll 1
        for (int first_col = 0; first_col < Cols; first_col += kRoundCols) {
            if (Sums::first_col() / kRoundCols == first_col / kRoundCols) hand_over(sums, memory);
            __syncthreads();
            with_target(problem.gemm, work.piece,
                        [&](const auto &tile) { write(memory, tile.from(0, first_col)); });
            __syncthreads();
        }
    }

private:
    template <bool AKMajor, bool BKMajor>
    __device__ static void multiply(Sums &sums, const Problem &problem, const Work &work,
                                    Memory &memory) {
        const Piece &piece = work.piece;
        const unsigned thread = thread_index_anew();
        SlabCopier<T, Rows, StageBytes, AKMajor, kThreads, kTakesAnyAlignment> a(
            problem.a, piece, piece.row, problem.gemm.k, thread);
        SlabCopier<T, Cols, StageBytes, BKMajor, kThreads, kTakesAnyAlignment> b(
            problem.b, piece, piece.col, problem.gemm.k, thread);
        const int depth = piece.depth;
        const auto copy = [&](int step, Stage &stage) {
            a.start(stage.a, depth - step * kDepth, problem.a_end);
            b.start(stage.b, depth - step * kDepth, problem.b_end);
        };
        const auto runs_in = [](const Stage &stage) {
            return std::pair(SlabLayout<T, Rows, StageBytes, AKMajor>::runs_in(stage.a.chunks),
                             SlabLayout<T, Cols, StageBytes, BKMajor>::runs_in(stage.b.chunks));
        };
        const auto add_steps = [&](auto... more) {
            sums.template add_steps<AKMajor, BKMajor>(work.k_blocks, memory.stages, copy, runs_in,
                                                      more...);
        };
        if constexpr (Blocks > 1) {
            add_steps([&](Stage &stage) { a.settle(stage.a), b.settle(stage.b); });
        } else {
            const auto copy_whole = [&](Stage &stage) {
                a.start_whole(stage.a), b.start_whole(stage.b);
            };
            const int count = a.has_all_lines() && b.has_all_lines() ? depth / kDepth : 0;
            add_steps(AsItLands{}, QuickSteps<decltype(copy_whole)>{count, copy_whole});
        }
    }

    __device__ static bool wrote_halves(const Sums &sums, const DeviceGemm<T> &gemm,
                                        const Piece &piece, Memory &memory) {
        bool is_plain = false;
        with_target<EpilogueCode::kNone>(gemm, piece, [&](const auto &tile) {
            if constexpr (kIsHalf<std::remove_pointer_t<decltype(tile.d)>>) {
                is_plain = !gemm.epilogue && !is_zero(tile.alpha) && is_zero(tile.beta);
                if (is_plain) memory.halves.template write<kThreads>(sums, tile);
            }
        });
        return is_plain;
    }

    __device__ static void hand_over(const Sums &sums, Memory &memory) {
        const int lane = threadIdx.x % 32;
        const int row = Sums::first_row() + lane / 4;
        const int col = Sums::first_col() % kRoundCols + lane % 4 * 2;
#pragma unroll
        for (int i = 0; i < Sums::kDown; ++i)
#pragma unroll
            for (int e = 0; e < 8 * Sums::kAcross; ++e)
                memory.finished[col + col_offset(e)][row + 16 * i + line_offset(e)] =
                    sums.squares[i][e / 8][e % 8];
    }

    // A warp writes adjacent rows, whatever ldd is.
    template <class Stored>
    __device__ static void write(const Memory &memory, const Target<Stored> &part) {
        constexpr int gap = kThreads / Rows, at_once = 8;
        static_assert(kRoundCols % (gap * at_once) == 0);
        const int row = threadIdx.x % Rows;
#pragma unroll 1
        for (int col = threadIdx.x / Rows; col < min(kRoundCols, part.cols); col += gap * at_once) {
            const Target<Stored> target = part.from(row, col);
            target.template write<at_once>(
                [&](int i) { return target.place(0, i * gap); },
                [&](int i) { return memory.finished[col + i * gap][row]; });
        }
    }
};

} // namespace blasgpu::cuda::sm80
