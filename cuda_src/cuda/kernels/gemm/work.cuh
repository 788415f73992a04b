// How the blocks of a main loop share out the pieces. Each stays on its multiprocessor, and those
// of a cluster work one above the other. Only on Hopper does a cluster have to run together.
#pragma once

#include "cuda/kernels/gemm/operands.cuh"
#include "cuda/kernels/sm80/ptx.cuh"

namespace blasgpu::cuda {

// Four warps, which hold 64 lines of A.
constexpr int kWarpgroupThreads = 128;
constexpr int kConsumerGroups = 2;
constexpr int kGroupLines = 64;
constexpr int kBlockLines = kConsumerGroups * kGroupLines;

// One block's share of a piece. It may lie below D, and still runs, for its share of B.
struct Work {
    unsigned index; // of the piece
    Piece piece;
    int rank;    // in the cluster
    int a_panel; // counted in kBlockLines
    int first_k_block, k_blocks;
};

// A thread's part of a 64 x Cols result. In warp w, lane l holds in element 4 j + 2 h + i
// row 16 w + l / 4 + 8 h and column 8 j + 2 (l % 4) + i.
template <int Cols>
using Accumulator = float[Cols / 2];

template <class Problem>
__device__ const Pieces &pieces_of(const Problem &problem) {
    return problem.gemm.pieces;
}

template <int ClusterBlocks, int Depth, class AnyPieces>
__device__ Work work_on(const AnyPieces &pieces, unsigned index, int rank) {
    const Piece piece = pieces[index];
    return {index,
            piece,
            rank,
            piece.row * ClusterBlocks + rank,
            int(uint64_t(piece.first_k) / Depth),
            int(uint64_t(piece.depth + Depth - 1) / Depth)};
}

template <class Recipe, class Body>
__device__ void for_each_work(const typename Recipe::Problem &problem, Body body) {
    const auto &pieces = pieces_of(problem);
    constexpr int blocks = Recipe::kClusterBlocks;
    const int rank = blockIdx.x % blocks;
    for (unsigned i = blockIdx.x / blocks; i < pieces.count(); i += gridDim.x / blocks)
        body(work_on<blocks, Recipe::kDepth>(pieces, i, rank));
}

} // namespace blasgpu::cuda
