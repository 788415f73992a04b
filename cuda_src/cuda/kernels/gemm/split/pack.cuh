// Step 1 of the split-precision product: scale, split, screen and lay out A and B.
//
// A line's scale depends on all of it, so the data is swept twice. A team takes a bundle of
// lines, and its blocks share out the k range, so that each block's part is still in cache for the
// second sweep and the operands are read from memory little more than once.
#pragma once

#include "cuda/kernels/gemm/split/bundle.cuh"
#include "cuda/kernels/launch.cuh"

namespace blasgpu::cuda::pack {

constexpr int kBatchChunks = 4; // a thread has this many loads of a chunk in flight
constexpr int kBlockBatchChunks = kThreadsPerLine * kBatchChunks;

template <class T, bool KMajor, class Team>
__device__ void pack_bundle(const SplitGemm<T> &split, const Grid &grid, Side side, unsigned bundle,
                            Shared<Team> &shared) {
    const LineSet<T> &operand = side == Side::kA ? split.gemm.a : split.gemm.b;
    const PackedOperand &packed = side == Side::kA ? split.a : split.b;
    // Either way, a warp reads and writes whole 128-byte segments.
    const auto bundle_line = [] { return thread_index_anew() / (KMajor ? 4 : 1) % kBundleLines; };
    const int place_in_line = KMajor ? threadIdx.x % 4 + threadIdx.x / (4 * kBundleLines) * 4
                                     : threadIdx.x / kBundleLines;

    const unsigned rank = grid.cluster_blocks.remainder(blockIdx.x);
    const int begin = rank * grid.block_chunks,
              end = min(begin + grid.block_chunks, split.k_blocks * kBlockChunks);
    const Divisor &item_bundles = side == Side::kA ? grid.a_item_bundles : grid.b_item_bundles;
    const LineReader<T, KMajor> reader(
        operand, side, split.gemm.k, item_bundles.quotient(bundle),
        item_bundles.remainder(bundle) * kBundleLines + bundle_line(), end);
    float values[kBatchChunks][kChunkDepth];
    const auto read_batch = [&](int first) {
#pragma unroll
        for (int i = 0; i < kBatchChunks; ++i) reader.read(first + i * kThreadsPerLine, values[i]);
    };

    // The first sweep surveys each line.
    Survey mine = Survey::of_nothing();
    int first = begin + place_in_line;
    for (;; first += kBlockBatchChunks) {
        read_batch(first);
#pragma unroll
        for (const auto &chunk : values) {
#pragma unroll
            for (const float value : chunk) mine.add(value);
        }
        if (first + kBlockBatchChunks >= end) break;
    }
    shared.of_thread[(first - begin) % kThreadsPerLine][bundle_line()] = mine;
    const bool may_have_doubts = note_lines(grid, packed, bundle, shared);

    // The second sweep splits. It runs backwards, because the last batch is still in registers and
    // the ones before it in cache.
    const unsigned line = bundle * kBundleLines + bundle_line();
    const float inverse_root = inverse_of_root(shared.lines[line % kBundleLines].root_scale);
    const auto split_at = [&](unsigned chunk, const float (&chunk_values)[kChunkDepth],
                              auto hi_of) {
        if (int(chunk) >= end) return;
        PackedBlock &block =
            packed.blocks[line / kPanelLines * split.k_blocks + chunk / kBlockChunks];
        split_chunk(chunk_values, inverse_root, block.hi[chunk % kBlockChunks][line % kPanelLines],
                    block.lo[chunk % kBlockChunks][line % kPanelLines], hi_of);
    };
    if (!may_have_doubts) {
        for (;;) {
#pragma unroll
            for (int i = 0; i < kBatchChunks; ++i)
                split_at(first + i * kThreadsPerLine, values[i],
                         [](int, float scaled) { return scaled; });
            if ((first -= kBlockBatchChunks) < begin) break;
            read_batch(first);
        }
    } else {
        const bool is_lone = shared.lines[line % kBundleLines].is_lone();
        uint32_t doubts = 0;
        shared.team.sync(); // the notes are there before anything is added to them
        // Half batches leave registers for the screening.
        constexpr int batch = kBatchChunks / 2;
        for (first += batch * kThreadsPerLine; first >= begin; first -= batch * kThreadsPerLine) {
#pragma unroll
            for (int i = 0; i < batch; ++i) reader.read(first + i * kThreadsPerLine, values[i]);
#pragma unroll
            for (int i = 0; i < batch; ++i) {
                const unsigned chunk = first + i * kThreadsPerLine;
                split_at(chunk, values[i], [&](int j, float scaled) {
                    const float value = values[i][j];
                    const bool counts =
                        (value != 0) & (is_lone | (fabsf(scaled) < grid.tiny_below));
                    doubts += counts * (is_lone ? chunk * kChunkDepth + j : 1);
                    doubts |= isfinite(value) ? 0 : LineInfo::kHasInfOrNan;
                    return careful_hi(value, scaled);
                });
            }
        }
        uint32_t &of_line = packed.lines[line].doubts;
        if (doubts & LineInfo::kHasInfOrNan) atomicOr(&of_line, LineInfo::kHasInfOrNan);
        if (doubts &= ~LineInfo::kHasInfOrNan) atomicAdd(&of_line, doubts);
    }
}

template <class T, class Team>
__global__ void __launch_bounds__(kThreads, Team::kBlocksPerMultiprocessor)
    split_pack(const __grid_constant__ SplitGemm<T> split, const __grid_constant__ Grid grid) {
    __shared__ Shared<Team> shared;
    shared.team.start(grid);
    wait_for_previous_kernel();
    let_next_kernel_start();
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        *split.findings = {};
        if (!split.continues_fallback_count) *split.fallbacks.count = 0;
    }
    const int a_bundles = split.a_panels_to_pack * kPanelBundles;
    const int index = grid.cluster_blocks.quotient(blockIdx.x);
    const bool is_a = index < a_bundles;
    const Side side = is_a ? Side::kA : Side::kB;
    const int bundle = is_a ? index : index - a_bundles;
    if (is_a ? split.gemm.a.k_major : split.gemm.b.k_major)
        pack_bundle<T, true>(split, grid, side, bundle, shared);
    else
        pack_bundle<T, false>(split, grid, side, bundle, shared);
}

template <class Team, class T>
Grid grid_for(const KernelCall &call, const SplitGemm<T> &split) {
    // As few blocks as keep their parts in registers. An idle one can cost a whole wave.
    const int block_k_blocks = std::max<int>(kBlockBatchChunks / kBlockChunks,
                                             ceil_div(split.k_blocks, Team::kMostBlocks));
    const int cluster_blocks = ceil_div(split.k_blocks, block_k_blocks);
    return {Divisor(cluster_blocks), Divisor(split.a.panels * kPanelBundles),
            Divisor(split.b.panels * kPanelBundles),
            int(ceil_div(split.k_blocks, cluster_blocks)) * kBlockChunks,
            call.gemm.tolerance == Tolerance::kNormwise ? 0 : kTinyBelow};
}

template <class T>
int64_t blocks_for(const SplitGemm<T> &split, const Grid &grid) {
    const int64_t panels = int64_t(split.a_panels_to_pack) + split.b_panels_to_pack;
    return panels * kPanelBundles * grid.cluster_blocks.value();
}

} // namespace blasgpu::cuda::pack
