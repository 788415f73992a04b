#pragma once

#include "cuda/kernels/gemm/pieces.cuh"

namespace blasgpu::cuda {

constexpr int kListingThreads = 1024;

// By a whole block: lists, in their order, those of `count` tiles that have any depth, and returns
// how many they are. `tile_at(index)` may read that place of the same list.
template <class TileAt>
__device__ unsigned keep_tiles(unsigned count, ListedTile *list, TileAt tile_at) {
    __shared__ unsigned of_warp[kListingThreads / 32];
    const unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    unsigned kept = 0;
    for (unsigned first = 0; first < count; first += kListingThreads) {
        const unsigned index = first + threadIdx.x;
        const ListedTile tile = index < count ? tile_at(index) : ListedTile{};
        const unsigned lanes = __ballot_sync(~0u, tile.depth > 0);
        if (lane == 0) of_warp[warp] = __popc(lanes);
        __syncthreads();
        for (unsigned w = 0; w < kListingThreads / 32; kept += of_warp[w++])
            if (w == warp && tile.depth > 0) list[kept + __popc(lanes & (1u << lane) - 1)] = tile;
        __syncthreads();
    }
    return kept;
}

} // namespace blasgpu::cuda
