// The INT8 product's recipes for mma.sync.
#include "cuda/kernels/gemm/int8/products.cuh"
#include "cuda/kernels/gemm/sm80/launchers.hpp"
#include "cuda/kernels/gemm/sm80/main_loop.cuh"
#include "cuda/kernels/gemm/sm80/patch.cuh"

namespace blasgpu::cuda::sm80 {

namespace {

// Two blocks take a tile, and a stage has half of the depth of a Block.
struct PlaneRecipe : UsualRecipe {
    static constexpr int kClusterBlocks = 2, kDepth = kStageBytes;
    static constexpr int kThreads = 256, kBlocksPerMultiprocessor = 1;
    template <class Value>
    using Sums = Patch<Value, 64, 64, 2, kStageBytes>;

    using Squares = uint4[kStageChunks][8]; // of 8 lines
    struct alignas(128) Stage {
        Squares a[kBlockLines / 8], b[int8::kTileLines / 8];
    };
    struct Memory {
        Stage stages[4];
    };

protected:
    template <class Value, class Problem>
    __device__ static void multiply(Sums<Value> &sums, const Problem &problem, const Work &work,
                                    Memory &memory) {
        constexpr int halves = int8::kChunks / kStageChunks, warps = kThreads / 32;
        const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
        const auto first_of = [&](const int8::PackedLines &x, int line) {
            return x.block(work.piece.item, line, work.first_k_block / halves)->chunks[warp][0] +
                   lane;
        };
        const int b_line = work.piece.col * int8::kTileLines;
        const uint4 *const from[] = {first_of(problem.a, work.a_panel * kBlockLines),
                                     first_of(problem.b, b_line),
                                     first_of(problem.b, b_line + kBlockLines)};
        const auto copy = [&](unsigned step, Stage &stage) {
            const unsigned along = step / halves * (sizeof(int8::Block) / 16) + step % halves * 32;
            Squares *const to[] = {stage.a, stage.b, stage.b + kBlockLines / 8};
#pragma unroll
            for (int i = 0; i < 3; ++i)
#pragma unroll
                for (int group = 0; group < kBlockLines / 8; group += warps)
                    async_copy_first(shared_address(to[i][group + warp][0] + lane),
                                     from[i] + along + group * int8::kChunks * 8, 16);
        };
        const auto runs_in = [](const Squares *lines) {
            return [=](int line, int chunk, int run, int lines_on, int chunks_on) {
                return shared_address(&lines[(line + lines_on) / 8][chunk + chunks_on][run]);
            };
        };
        sums.add_steps(work.k_blocks, memory.stages, copy, [&](const Stage &stage) {
            return std::pair(runs_in(stage.a), runs_in(stage.b));
        });
    }
};

struct SampleRecipe : PlaneRecipe {
    using Problem = int8::SampleProduct;

    __device__ static void compute(const Problem &problem, const Work &work, Memory &memory) {
        Sums<__nv_bfloat16> sums;
        multiply(sums, problem, work, memory);
        float least = INFINITY;
#pragma unroll
        for (int i = 0; i < 128; ++i) least = fminf(least, sums.squares[i / 32][i / 8 % 4][i % 8]);
        problem.note_least(work.index, work.rank * kThreads / 32 + threadIdx.x / 32, least);
    }
};

struct ResidueRecipe : PlaneRecipe {
    using Problem = int8::ResidueProduct;

    __device__ static void compute(const Problem &problem, const Work &work, Memory &memory) {
        Sums<int8_t> sums;
        multiply(sums, problem, work, memory);
        const int down = (work.rank * kBlockLines + sums.first_row()) / 16;
#pragma unroll
        for (int j = 0; j < sums.kAcross; ++j)
#pragma unroll
            for (int i = 0; i < sums.kDown; ++i)
                problem.store_square(work.piece, sums.first_col() / 16 + j, down + i,
                                     [&](int e) { return sums.squares[i][j][e]; });
    }
};

} // namespace

Fallbacks launch_int8(const KernelCall &call) {
    return int8::launch_product(
        call, {launch_main_loop<SampleRecipe>, launch_main_loop<ResidueRecipe>, launch_fp64_mma});
}

} // namespace blasgpu::cuda::sm80
