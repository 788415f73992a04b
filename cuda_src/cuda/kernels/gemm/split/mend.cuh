// Step 3 of the split-precision product: compute what the FP16 split has left. Few elements are
// repaired one by one, tiles with many take the wide format, and what fails there takes plain FP32.
// All three share one launch, since on ordinary data every block leaves at once.
#pragma once

#include "cuda/kernels/gemm/split/beyond.cuh"
#include "cuda/kernels/gemm/split/finish.cuh"
#include "cuda/kernels/gemm/split/plain.cuh"
#include "cuda/kernels/gemm/split/repair.cuh"

namespace blasgpu::cuda {

// `Stages` holds the steps of the wide format.
template <class T, class Stages, int Warps, int SharedReals>
struct MendMemory {
    static constexpr int kWarps = Warps;

    struct Wide {
        Stages ring;
        CarrySpace carries[kConsumerGroups];
    };
    union {
        Wide wide;
        plain::Memory<T, SharedReals> plain;
    };
    DoubleOf<T> repair_sums[kWarps];
    unsigned counts[kWarps];
    // These wait here, as no thread has registers to spare.
    Verdict verdict;
    unsigned wide_count, has_failures;
};

// Joins the number of a listed tile that goes straight to the FMA kernel.
constexpr unsigned kIsBeyond = 1u << 31;

// By a whole block, whose warps share out its tiles.
template <int Warps, class T>
__device__ void mark_tiles_beyond(const SplitGemm<T> &split, unsigned wide_count) {
    for (unsigned i = blockIdx.x + threadIdx.x / 32 * gridDim.x; i < wide_count;
         i += Warps * gridDim.x) {
        const unsigned tile = split.wide_tiles[i];
        if (is_beyond_wide_format(split, split.work_of(tile)) && threadIdx.x % 32 == 0)
            split.wide_tiles[i] = tile | kIsBeyond;
    }
}

// By a whole warp.
template <class T, class Memory, class Body>
__device__ void for_each_wide_tile(const SplitGemm<T> &split, const Memory &memory, Body body) {
    for (unsigned i = blockIdx.x; i < same_in_warp(memory.wide_count); i += gridDim.x) {
        const unsigned listed = same_in_warp(split.wide_tiles[i]);
        body(split.work_of(listed & ~kIsBeyond), bool(listed & kIsBeyond));
    }
}

// Returns this thread's sums that fail.
template <class T, class Memory, class Accumulate>
__device__ SumMask compute_wide(const SplitGemm<T> &split, const Work &work, Memory &memory,
                                int group, Accumulate accumulate) {
    // With an epilogue's code, the quick way out would take longer to fetch than it saves.
    const bool is_sure =
        memory.verdict.all_wide && !split.gemm.epilogue && is_sure_in_wide_format(split, work);
    SplitSums sums = {};
    Carry carry(memory.wide.carries[group]);
    accumulate(sums, work, carry);
    if (__builtin_expect(is_sure, 1)) {
        StripScales(split, work).undo<WideFormat>(sums);
        with_target<EpilogueCode::kNone>(split.gemm, work.piece, [&](const Target<T> &tile) {
            write_strip(sums, target_of_thread(tile, work, thread_index_anew()));
        });
        return 0;
    }
    DoubtfulStrip<T, WideFormat> strip(split, work);
    const SumMask unwritten = memory.verdict.unwritten(split, tile_of(work));
    strip.template finish<EpilogueCode::kInline>(sums, carry, unwritten);
    return strip.failed;
}

// By a whole block. Returns whether there are wide tiles, which it lists. A barrier must follow.
template <class T, class Memory>
__device__ bool repair_and_list(const SplitGemm<T> &split, Memory &memory) {
    if (const unsigned count = Verdict(split).repairs)
        repair_elements(split, count, memory.repair_sums);
    const Verdict verdict(split);
    if (!verdict.has_wide_tiles()) return false;

    const unsigned wide_count = verdict.list_wide_tiles(split, memory.counts);
    if (verdict.doubts_wide) mark_tiles_beyond<Memory::kWarps>(split, wide_count);
    if (threadIdx.x == 0) {
        memory.verdict = verdict, memory.wide_count = wide_count, memory.has_failures = false;
        if (verdict.all_wide && blockIdx.x == 0)
            atomicAdd(split.fallbacks.count, split.fallbacks.out_of);
    }
    return true;
}

// By the threads of a tile. `accumulate(sums, work, carry)` adds up its products.
template <class T, class Memory, class Accumulate>
__device__ void compute_wide_tiles(const SplitGemm<T> &split, Memory &memory, int group,
                                   Accumulate accumulate) {
    for_each_wide_tile(split, memory, [&](const Work &work, bool is_beyond) {
        const SumMask failed = is_beyond ? memory.verdict.unwritten(split, tile_of(work))
                                         : compute_wide(split, work, memory, group, accumulate);
        split.failed[tile_of(work)][thread_index_anew()] = failed;
        if (failed) atomicOr(&memory.has_failures, true);
    });
}

template <class T, class Memory>
__device__ void compute_plain_tiles(const SplitGemm<T> &split, Memory &memory) {
    for_each_wide_tile(split, memory, [&](const Work &work, bool) {
        if (__syncthreads_or(split.failed[tile_of(work)][threadIdx.x] != 0))
            plain::compute(split, work, memory.plain);
    });
}

} // namespace blasgpu::cuda
