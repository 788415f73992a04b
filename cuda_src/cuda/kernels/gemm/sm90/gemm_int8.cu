// The INT8 product's recipes for wgmma.
#include "cuda/kernels/gemm/int8/products.cuh"
#include "cuda/kernels/gemm/sm90/launchers.hpp"
#include "cuda/kernels/gemm/sm90/main_loop.cuh"

namespace blasgpu::cuda::sm90 {

namespace {

// A cluster takes a tile.
struct PlaneRecipe {
    static constexpr int kClusterBlocks = 2, kStages = 4, kDepth = int8::kBlockDepth;
    static_assert(kBlockLines == int8::kBlockLines);

    struct Stage {
        int8::Block a, b[kClusterBlocks];
    };
    using Ring = sm90::Ring<Stage, kStages, kClusterBlocks>;
    struct Scratch {};

    template <class Problem>
    __device__ static bool is_passed_over(const Problem &, Scratch *) {
        return false;
    }

    template <class Problem>
    __device__ static void load(const Problem &problem, const Work &work, int k_block, Stage &stage,
                                Barrier &filled) {
        const int plane = work.piece.item;
        const int b_line = (work.piece.col * kClusterBlocks + work.rank) * kBlockLines;
        bulk_multicast(&stage.b[work.rank], problem.b.block(plane, b_line, k_block),
                       sizeof(int8::Block), filled, (1 << kClusterBlocks) - 1);
        bulk_copy(&stage.a, problem.a.block(plane, work.a_panel * kBlockLines, k_block),
                  sizeof(int8::Block), filled);
    }

protected:
    template <class Value, class Sums>
    __device__ static void multiply(Sums &sums, const Work &work, Ring &ring, int group) {
        const auto descriptor = [](const auto &lines, int step) {
            constexpr uint32_t square_bytes = sizeof lines[0];
            return matrix_descriptor(&lines, square_bytes, sizeof lines, Swizzle::kNone) +
                   descriptor_offset(step * kWgmmaDepthBytes / int8::kChunkBytes * square_bytes);
        };
        accumulate<kDepth>(sums, work, ring, [&](const Stage &stage, int step, bool adds) {
            wgmma<Value>(sums, descriptor(stage.a.chunks[group * kGroupLines / 8], step),
                         descriptor(stage.b[0].chunks[0], step), adds);
        });
        ring.hand_back_previous_stage();
    }

    // Which 16 rows of the tile a warp holds.
    __device__ static int rows_of_warp(const Work &work) {
        return work.rank * kBlockLines / 16 + threadIdx.x / 32;
    }
};

struct SampleRecipe : PlaneRecipe {
    using Problem = int8::SampleProduct;

    __device__ static void compute(const Problem &problem, const Work &work, Ring &ring, Scratch &,
                                   int group) {
        Accumulator<int8::kTileLines> sums;
        multiply<__nv_bfloat16>(sums, work, ring, group);
        float least = INFINITY;
#pragma unroll
        for (const float sum : sums) least = fminf(least, sum);
        problem.note_least(work.index, rows_of_warp(work), least);
    }
};

struct ResidueRecipe : PlaneRecipe {
    using Problem = int8::ResidueProduct;

    __device__ static void compute(const Problem &problem, const Work &work, Ring &ring, Scratch &,
                                   int group) {
        int sums[int8::kTileLines / 2];
        multiply<int8_t>(sums, work, ring, group);
#pragma unroll
        for (int across = 0; across < int8::kTileLines / 16; ++across)
            problem.store_square(work.piece, across, rows_of_warp(work),
                                 [&](int i) { return sums[8 * across + i]; });
    }
};

} // namespace

Fallbacks launch_int8(const KernelCall &call) {
    return int8::launch_product(
        call, {launch_main_loop<SampleRecipe>, launch_main_loop<ResidueRecipe>, launch_fp64_mma});
}

} // namespace blasgpu::cuda::sm90
