// Between the pack's two sweeps: what the threads of a cluster have found in a bundle of lines
// becomes each line's scale and notes.
#pragma once

#include "cuda/kernels/gemm/formats/split_packing.cuh"
#include "cuda/kernels/gemm/split/gemm.cuh"

namespace blasgpu::cuda::pack {

constexpr int kThreads = 512;
constexpr int kBundleLines = 32;
constexpr int kPanelBundles = kPanelLines / kBundleLines;
constexpr int kThreadsPerLine = kThreads / kBundleLines;

// Divisions by these would take the registers that the values need.
struct Grid {
    Divisor cluster_blocks, a_item_bundles, b_item_bundles;
    int block_chunks;
    float tiny_below; // 0 if such entries do not matter
};

// Of a thread in its team.
struct Place {
    const Divisor &blocks;
    unsigned rank, warp, lane;
};

// A `Team` is the blocks that share a bundle, and lies in each one's shared memory:
//   kMostBlocks, kBlocksPerMultiprocessor, sync()
//   start(grid)         by all threads, at the kernel's start
//   share(place, sum)   by all threads, with `sum()` for the block's survey of a lane's line
//   total(place)        then by the first warp: the team's survey of that line
template <class Team>
struct Shared {
    Survey of_thread[kThreadsPerLine][kBundleLines];
    Team team;
    LineInfo lines[kBundleLines];
};

// Adds up the threads' surveys of the cluster, and notes the result for each line. It goes in a
// fixed order, so that all blocks agree and every decision repeats. Returns whether some line may
// have doubts.
template <class Team>
__device__ bool note_lines(const Grid &grid, const PackedOperand &packed, unsigned bundle,
                           Shared<Team> &shared) {
    const unsigned thread = thread_index_anew(), warp = thread / 32, lane = thread % 32;
    const Place place{grid.cluster_blocks, grid.cluster_blocks.remainder(blockIdx.x), warp, lane};
    __syncthreads();
    shared.team.share(place, [&] {
        Survey sum = Survey::of_nothing();
#pragma unroll 2
        for (const auto &part : shared.of_thread) sum.add(part[lane]);
        return sum;
    });
    bool may_have_doubts = false;
    if (warp == 0) {
        const Survey whole = shared.team.total(place);
        const float root = whole.root_scale(), inverse = inverse_of_root(root);
        const LineInfo info{root, whole.nonzeros == 1 ? LineInfo::kIsLone : 0};
        shared.lines[lane] = info;
        if (place.rank == 0) {
            packed.lines[bundle * kBundleLines + lane] = info;
            packed.ranges[bundle * kBundleLines + lane] = {
                fminf(whole.norm * inverse * inverse, INFINITY),
                fminf(whole.grain() * wide_scale(root), 1)};
        }
        const bool has_tiny =
            root > 0 && whole.least_nonzero() * inverse * inverse < grid.tiny_below;
        may_have_doubts = has_tiny || info.is_lone() || !isfinite(whole.norm);
    }
    return __syncthreads_or(may_have_doubts);
}

} // namespace blasgpu::cuda::pack
