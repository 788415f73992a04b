// The main loop's two parts in the INT8 product: the guard's samples, and the residues.
#pragma once

#include "cuda/kernels/gemm/int8/format.cuh"
#include "cuda/kernels/gemm/int8/residues.cuh"
#include "cuda/kernels/gemm/sm90/main_loop.cuh"
#include "cuda/kernels/warp.cuh"

namespace blasgpu::cuda::sm90 {

// A cluster takes a tile. Its depth counts bytes, and a piece's item is its plane.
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

struct SampleProduct {
    int8::PackedLines a, b;
    int8::LeastSums *least_sums;

    __device__ unsigned down() const { return a.lines / int8::kTileLines; }
    __device__ unsigned count() const { return down() * (b.lines / int8::kTileLines); }
    __device__ Piece operator[](unsigned index) const {
        return {0,
                int(index % down()),
                int(index / down()),
                0,
                a.k_blocks * int8::kBlockDepth,
                Piece::kWhole};
    }
};
__device__ inline const SampleProduct &pieces_of(const SampleProduct &product) { return product; }

struct SampleRecipe : PlaneRecipe {
    using Problem = SampleProduct;

    __device__ static void compute(const Problem &problem, const Work &work, Ring &ring, Scratch &,
                                   int group) {
        Accumulator<int8::kTileLines> sums;
        multiply<__nv_bfloat16>(sums, work, ring, group);
        float least = INFINITY;
#pragma unroll
        for (const float sum : sums) least = fminf(least, sum);
        least = join_lanes(least, [](float x, float y) { return fminf(x, y); });
        if (threadIdx.x % 32 == 0)
            problem.least_sums[work.index].of_rows[rows_of_warp(work)] = least;
    }
};

struct ResidueProduct {
    int8::PackedLines a, b;
    int8::Panel panel;
    int8::Moduli moduli;
};

// All listed tiles of one plane come before the next plane, and so share the L2 cache.
struct ResiduePieces {
    const ListedTile *list;
    unsigned tiles, planes;

    __device__ unsigned count() const { return tiles * planes; }
    __device__ Piece operator[](unsigned index) const {
        const int place = index % tiles;
        const ListedTile tile = list[place];
        return {int(index / tiles), tile.row, tile.col, tile.first_k, tile.depth, place};
    }
};
__device__ inline ResiduePieces pieces_of(const ResidueProduct &product) {
    const int8::Panel &panel = product.panel;
    return {panel.list, panel.tiles(), unsigned(panel.verdict->moduli * panel.reals)};
}

struct ResidueRecipe : PlaneRecipe {
    using Problem = ResidueProduct;

    __device__ static void compute(const Problem &problem, const Work &work, Ring &ring, Scratch &,
                                   int group) {
        int sums[int8::kTileLines / 2];
        multiply<int8_t>(sums, work, ring, group);
        const int plane = work.piece.item;
        const int8::Modulus &modulus = problem.moduli.at[plane >> (problem.panel.reals - 1)];
        const auto at = [&](int i) { return int8::residue_of_sum(sums[i], modulus); };
        const auto word = [&](int i) {
            return int8::lowest_bytes(at(i), at(i + 1), at(i + 2), at(i + 3));
        };
        auto &squares = problem.panel.residues_of(work.piece.partial, plane).squares;
#pragma unroll
        for (int across = 0; across < int8::kTileLines / 16; ++across)
            squares[across][rows_of_warp(work)][threadIdx.x % 32] = {word(8 * across),
                                                                     word(8 * across + 4)};
    }
};

} // namespace blasgpu::cuda::sm90
