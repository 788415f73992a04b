// Between the pack's two sweeps: what the threads of a cluster have found in a bundle of lines
// becomes each line's scale and notes.
#pragma once

#include "cuda/kernels/gemm/formats/split_packing.cuh"
#include "cuda/kernels/gemm/sm90/split_gemm.cuh"

namespace blasgpu::cuda::sm90::pack {

constexpr int kThreads = 512;
constexpr int kBundleLines = 32;
constexpr int kPanelBundles = kPanelLines / kBundleLines;
constexpr int kThreadsPerLine = kThreads / kBundleLines;
constexpr int kMostClusterBlocks = 8;

// Divisions by these would take the registers that the values need.
struct Grid {
    Divisor cluster_blocks, a_item_bundles, b_item_bundles;
    int block_chunks;
    float tiny_below; // 0 if such entries do not matter
};

struct Shared {
    Survey of_thread[kThreadsPerLine][kBundleLines], of_block[kMostClusterBlocks][kBundleLines];
    Barrier all_sent;
    LineInfo lines[kBundleLines];
};

// Adds up the threads' surveys of the cluster, and notes the result for each line. It goes in a
// fixed order, so that all blocks agree and every decision repeats. Returns whether some line may
// have doubts.
__device__ inline bool note_lines(const Grid &grid, const PackedOperand &packed, unsigned bundle,
                                  Shared &shared) {
    const unsigned thread = thread_index_anew(), warp = thread / 32, lane = thread % 32;
    const unsigned blocks = grid.cluster_blocks.value(),
                   rank = grid.cluster_blocks.remainder(blockIdx.x);
    __syncthreads();
    cluster_wait();
    if (warp < blocks) {
        Survey sum = Survey::of_nothing();
#pragma unroll 2
        for (const auto &part : shared.of_thread) sum.add(part[lane]);
        Survey &place = shared.of_block[rank][lane];
        if (warp == 0)
            place = sum;
        else
            send_to_block(grid.cluster_blocks.remainder(rank + warp), &place,
                          reinterpret_cast<const uint4 &>(sum), shared.all_sent);
    }
    bool may_have_doubts = false;
    if (warp == 0) {
        shared.all_sent.wait(0);
        Survey whole = Survey::of_nothing();
#pragma unroll 1
        for (unsigned block = 0; block < blocks; ++block) whole.add(shared.of_block[block][lane]);
        const float root = whole.root_scale(), inverse = inverse_of_root(root);
        const LineInfo info{root, whole.nonzeros == 1 ? LineInfo::kIsLone : 0};
        shared.lines[lane] = info;
        if (rank == 0) {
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

} // namespace blasgpu::cuda::sm90::pack
