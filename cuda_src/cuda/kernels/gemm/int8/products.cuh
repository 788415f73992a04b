// The two products that a main loop computes: the guard's samples, and the residues. Their depth
// counts bytes, and a piece's item is its plane.
#pragma once

#include "cuda/kernels/gemm/int8/format.cuh"
#include "cuda/kernels/gemm/int8/residues.cuh"
#include "cuda/kernels/warp.cuh"

namespace blasgpu::cuda::int8 {

struct SampleProduct {
    PackedLines a, b;
    LeastSums *least_sums;

    // By each of a tile's 16 warps, with the least of each lane's sums.
    __device__ void note_least(unsigned tile, int warp, float least) const {
        least = join_lanes(least, [](float x, float y) { return fminf(x, y); });
        if (threadIdx.x % 32 == 0) least_sums[tile].of_warp[warp] = least;
    }

    __device__ unsigned down() const { return a.lines / kTileLines; }
    __device__ unsigned count() const { return down() * (b.lines / kTileLines); }
    __device__ Piece operator[](unsigned index) const {
        return {0, int(index % down()),      int(index / down()),
                0, a.k_blocks * kBlockDepth, Piece::kWhole};
    }
};
__device__ inline const SampleProduct &pieces_of(const SampleProduct &product) { return product; }

struct ResidueProduct {
    PackedLines a, b;
    Panel panel;
    Moduli moduli;

    // By a warp, whose lanes each give `sum(i)` for the bytes of TileResidues.
    template <class Sum>
    __device__ void store_square(const Piece &piece, int across, int down, Sum sum) const {
        const Modulus &modulus = moduli.at[piece.item >> (panel.reals - 1)];
        const auto at = [&](int i) { return residue_of_sum(sum(i), modulus); };
        const auto word = [&](int i) {
            return lowest_bytes(at(i), at(i + 1), at(i + 2), at(i + 3));
        };
        panel.residues_of(piece.partial, piece.item).squares[across][down][threadIdx.x % 32] = {
            word(0), word(4)};
    }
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
    const Panel &panel = product.panel;
    return {panel.list, panel.tiles(), unsigned(panel.verdict->moduli * panel.reals)};
}

// What a generation of tensor cores brings. Each product comes with the most pieces that it can
// have.
struct TensorCores {
    void (*multiply_samples)(const KernelCall &, const SampleProduct &, int64_t);
    void (*multiply_residues)(const KernelCall &, const ResidueProduct &, int64_t);
    void (*multiply_in_fp64)(const KernelCall &);
};

Fallbacks launch_product(const KernelCall &call, const TensorCores &cores);

} // namespace blasgpu::cuda::int8
