// How the sums that fail the FP16 check get from the multiply to the kernel that mends them.
#pragma once

#include "cuda/kernels/gemm/split/doubts.cuh"

namespace blasgpu::cuda {

// A strip with more failures sends its tile to the wide format. Chance seldom puts that many
// together, and a line that fails all along always does.
constexpr int kMostRepairsInStrip = 12;

__device__ inline void mark_strip(TileMarks &marks, uint8_t mark) {
    const unsigned thread = thread_index_anew();
    if (thread % 32 == 0) marks.strip[thread / 32] = mark;
}

// By a whole warp.
template <class T>
__device__ void report_failures(const SplitGemm<T> &split, const Work &work,
                                const DoubtfulStrip<T, SplitFormat> &found) {
    const unsigned thread = thread_index_anew();
    const bool leads = thread % 32 == 0;
    const unsigned unserved = __reduce_add_sync(~0u, found.unserved);
    const unsigned parts = work.piece.partial == Piece::kWhole ? 1 : split.gemm.pieces.parts;
    if (leads && unserved > 0)
        atomicAdd(split.fallbacks.count, unserved * ((kFallbacksPerSum - 1u) / parts + 1));

    SumMask elements = kIsComplex<T> ? found.failed & kUpperLineSums : found.failed;
    const unsigned count = __reduce_add_sync(~0u, __popcll(elements));
    if (count == 0) return;
    const bool are_many = count > kMostRepairsInStrip;
    mark_strip(split.marks[tile_of(work)], are_many ? TileMarks::kMany : TileMarks::kFew);
    split.failed[tile_of(work)][thread] = found.failed;
    if (are_many) {
        if (leads) split.findings->has_many = true;
        return;
    }
    // The list's order varies from run to run, and no result depends on it.
    unsigned place = __shfl_sync(~0u, leads ? atomicAdd(&split.findings->repairs, count) : 0, 0);
    if (place + count > split.most_repairs()) return;
    for (unsigned lanes; (lanes = __ballot_sync(~0u, elements != 0));
         place += __popc(lanes), elements &= elements - 1) {
        const int e = __ffsll(elements) - 1;
        if (elements)
            split.repairs[place + __popc(lanes & ((1u << thread % 32) - 1))] = {
                tile_of(work),
                uint16_t(row_of_real_line<T>(first_line_of_thread(thread) + line_offset(e))),
                uint16_t(first_col_of_thread(thread) + col_offset(e))};
    }
}

// What is left to do after the multiply.
struct Verdict {
    bool all_wide;      // the probe has kept the multiply from running
    bool doubts_wide;   // it has met sums that might fail in the wide format too
    unsigned repairs;   // 0 if they are too many, and then their tiles go to the wide format too
    uint8_t wide_marks; // a bit for each mark that does

    Verdict() = default;
    template <class T>
    __device__ explicit Verdict(const SplitGemm<T> &split) {
        const Findings found = *split.findings;
        // Once some tiles take the wide format, so can all that fit into the same wave.
        const bool are_few = found.repairs <= split.most_repairs() &&
                             !(found.has_many && split.tiles() <= gridDim.x);
        all_wide = found.votes.are_for_wide(), doubts_wide = found.doubts_wide;
        repairs = are_few ? found.repairs : 0;
        wide_marks = (found.has_many ? TileMarks::kMany : 0) | (are_few ? 0 : TileMarks::kFew);
    }

    __device__ bool has_wide_tiles() const { return all_wide || wide_marks; }

    // By a whole block. The blocks take the wide tiles in turn, in the order that suits the cache,
    // and each lists its own. Returns how many there are in all.
    template <int Warps, class T>
    __device__ unsigned list_wide_tiles(const SplitGemm<T> &split,
                                        unsigned (&of_warp)[Warps]) const {
        constexpr uint64_t each_strip = 0x0101010101010101;
        const unsigned thread = thread_index_anew(), warp = thread / 32, lane = thread % 32;
        unsigned count = 0;
        for (unsigned first = 0; first < split.tiles(); first += 32 * Warps) {
            const unsigned tile = first + thread;
            const bool is_wide = tile < split.tiles() &&
                                 (all_wide ? split.work_of(tile).a_panel < split.a.panels
                                           : split.marks[tile].all & wide_marks * each_strip);
            const unsigned in_warp = __ballot_sync(~0u, is_wide);
            if (lane == 0) of_warp[warp] = __popc(in_warp);
            __syncthreads();
            const unsigned place = count + __reduce_add_sync(~0u, lane < warp ? of_warp[lane] : 0) +
                                   __popc(in_warp & ((1u << lane) - 1));
            if (is_wide && place % gridDim.x == blockIdx.x) split.wide_tiles[place] = tile;
            count += __reduce_add_sync(~0u, lane < Warps ? of_warp[lane] : 0);
            __syncthreads();
        }
        return count;
    }

    // This thread's sums that such a tile has to write.
    template <class T>
    __device__ SumMask unwritten(const SplitGemm<T> &split, unsigned tile) const {
        if (all_wide) return kAllSums;
        const unsigned thread = thread_index_anew();
        return split.marks[tile].strip[thread / 32] & wide_marks ? split.failed[tile][thread] : 0;
    }
};

} // namespace blasgpu::cuda
