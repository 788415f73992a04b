// Step 3 of the split-precision product: compute what the FP16 split has left. Few elements are
// repaired one by one, tiles with many take the wide format, and what fails there takes plain FP32.
// All three share one launch, since on ordinary data every block leaves at once.
#include "cuda/kernels/gemm/sm90/split_beyond.cuh"
#include "cuda/kernels/gemm/sm90/split_failures.cuh"
#include "cuda/kernels/gemm/sm90/split_finish.cuh"
#include "cuda/kernels/gemm/sm90/split_plain.cuh"
#include "cuda/kernels/gemm/sm90/split_repair.cuh"
#include "cuda/kernels/gemm/sm90/split_wide_fill.cuh"

namespace blasgpu::cuda::sm90 {
namespace {

constexpr int kThreads = kTileThreads + 2 * kWarpgroupThreads, kWarps = kThreads / 32;
constexpr int kSplitterRegisters = 88, kTileRegisters = 168;
// The splitters leave theirs to the FMA kernel.
constexpr int kLeastRegisters = 24, kFmaRegisters = 232;
static_assert((kSplitterRegisters + kTileRegisters) * kTileThreads <= 65536 &&
              (kLeastRegisters + kFmaRegisters) * kTileThreads <= 65536);

template <class T>
struct Memory {
    union {
        wide::Ring::Memory ring;
        plain::Memory<T> plain;
    };
    CarrySpace carries[kConsumerGroups];
    DoubleOf<T> repair_sums[kWarps];
    unsigned counts[kWarps];
    // These wait here, as no thread has registers to spare.
    Verdict verdict;
    unsigned wide_count, has_failures;
};

// Joins the number of a listed tile that goes straight to the FMA kernel.
constexpr unsigned kIsBeyond = 1u << 31;

// By a whole block, whose warps share out its tiles.
template <class T>
__device__ void mark_tiles_beyond(const SplitGemm<T> &split, unsigned wide_count) {
    for (unsigned i = blockIdx.x + threadIdx.x / 32 * gridDim.x; i < wide_count;
         i += kWarps * gridDim.x) {
        const unsigned tile = split.wide_tiles[i];
        if (is_beyond_wide_format(split, split.work_of(tile)) && threadIdx.x % 32 == 0)
            split.wide_tiles[i] = tile | kIsBeyond;
    }
}

// By a whole warp.
template <class T, class Body>
__device__ void for_each_wide_tile(const SplitGemm<T> &split, const Memory<T> &memory, Body body) {
    for (unsigned i = blockIdx.x; i < same_in_warp(memory.wide_count); i += gridDim.x) {
        const unsigned listed = same_in_warp(split.wide_tiles[i]);
        body(split.work_of(listed & ~kIsBeyond), bool(listed & kIsBeyond));
    }
}

// Returns this thread's sums that fail.
template <class T>
__device__ SumMask compute_wide(const SplitGemm<T> &split, const Work &work, wide::Ring &ring,
                                Memory<T> &memory, int group) {
    // With an epilogue's code, the quick way out would take longer to fetch than it saves.
    const bool is_sure =
        memory.verdict.all_wide && !split.gemm.epilogue && is_sure_in_wide_format(split, work);
    SplitSums sums = {};
    Carry carry(memory.carries[group]);
    wide::accumulate<T>(sums, work, ring, carry, group);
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

template <class T>
__global__ void __launch_bounds__(kThreads, 1)
    split_mend(const __grid_constant__ SplitGemm<T> split) {
    extern __shared__ __align__(1024) char shared_bytes[];
    auto &memory = *reinterpret_cast<Memory<T> *>(shared_bytes);
    wait_for_previous_kernel();
    let_next_kernel_start();
    if (const unsigned count = Verdict(split).repairs)
        repair_elements(split, count, memory.repair_sums);
    const Verdict verdict(split);
    if (!verdict.has_wide_tiles()) return;

    const unsigned wide_count = verdict.list_wide_tiles(split, memory.counts);
    if (verdict.doubts_wide) mark_tiles_beyond(split, wide_count);
    if (threadIdx.x == 0) {
        memory.verdict = verdict, memory.wide_count = wide_count, memory.has_failures = false;
        memory.ring.init(kWarps - kTileThreads / 32, kTileThreads / 32);
        if (verdict.all_wide && blockIdx.x == 0)
            atomicAdd(split.fallbacks.count, split.fallbacks.out_of);
    }
    __syncthreads();
    const int group = warpgroup_index();
    wide::Ring ring(memory.ring);
    if (group >= kConsumerGroups) {
        shrink_registers_to<kSplitterRegisters>();
        for_each_wide_tile(split, memory, [&](const Work &work, bool is_beyond) {
            if (is_beyond) return;
            if (group == kConsumerGroups)
                wide::produce<Side::kA>(split, work, ring);
            else
                wide::produce<Side::kB>(split, work, ring);
        });
        shrink_registers_to<kLeastRegisters>();
    } else {
        grow_registers_to<kTileRegisters>();
        for_each_wide_tile(split, memory, [&](const Work &work, bool is_beyond) {
            const SumMask failed = is_beyond ? memory.verdict.unwritten(split, tile_of(work))
                                             : compute_wide(split, work, ring, memory, group);
            split.failed[tile_of(work)][thread_index_anew()] = failed;
            if (failed) atomicOr(&memory.has_failures, true);
        });
        // From here on, the block's barriers count only these threads, as the others have left.
        __syncthreads();
        if (!memory.has_failures) return;
        grow_registers_to<kFmaRegisters>();
        for_each_wide_tile(split, memory, [&](const Work &work, bool) {
            if (__syncthreads_or(split.failed[tile_of(work)][threadIdx.x] != 0))
                plain::compute(split, work, memory.plain);
        });
    }
}

} // namespace

template <class T>
void launch_mend(const KernelCall &call, const SplitGemm<T> &split) {
    Launch::following(call, call.choice.gpu->multiprocessors, kThreads,
                      sizeof(Memory<T>))(kOnHopper<split_mend<T>, sizeof(Memory<T>)>, split);
}

template void launch_mend(const KernelCall &, const SplitGemm<float> &);
template void launch_mend(const KernelCall &, const SplitGemm<ComplexFloat> &);

} // namespace blasgpu::cuda::sm90
