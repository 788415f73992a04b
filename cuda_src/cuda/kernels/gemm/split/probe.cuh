// Foresees whether the FP16 split would fail on much of the result, by trying the check on some
// patches of it. All blocks of the multiply come to the same answer before they start.
#pragma once

#include "cuda/kernels/gemm/split/carry.cuh"
#include "cuda/kernels/gemm/split/check.cuh"

namespace blasgpu::cuda::probe {

// A patch is one strip high, and each lane has this many of its sums.
constexpr int kPatchCols = 32, kSums = kPatchCols / 2;

template <int Warps>
struct Memory {
    float of_warp[Warps][kSums][32];
    unsigned patch;
    unsigned to_first_doubt[2]; // in A and in B
};

// The fractions of the golden ratio and of the roots of 2 and 3.
constexpr uint32_t kSpreads[] = {0x9e3779b9, 0x6a09e667, 0xbb67ae85};

// A number below `count`. Those of successive indices spread evenly, in a different way on each
// axis.
template <int Axis>
__device__ unsigned spread(unsigned index, unsigned count) {
    constexpr uint32_t step = kSpreads[Axis];
    return __umulhi(index * step + step / 2, count);
}

// Adds the products of one step. A lane takes a whole chunk, since the order of k is free.
__device__ inline void add_step(float (&sums)[kSums], const PackedBlock *a, const PackedBlock *b,
                                int step, int line, int col) {
    a += step / kBlockSteps, b += step / kBlockSteps;
    const int chunk = step % kBlockSteps * kStepChunks + threadIdx.x % kStepChunks;
#pragma unroll
    for (int e = 0; e < kSums; e += 4) {
        const auto multiply = [&](float (&to)[4], const BlockPart &x, const BlockPart &y) {
            const auto words = [](const Chunk &c) { return *reinterpret_cast<const uint4 *>(&c); };
            const uint4 upper = words(x[chunk][line]), lower = words(x[chunk][line + 8]);
            const uint4 right = words(y[chunk][col + col_offset(e)]);
            mma<__half>(to, {upper.x, lower.x, upper.y, lower.y}, {right.x, right.y});
            mma<__half>(to, {upper.z, lower.z, upper.w, lower.w}, {right.z, right.w});
        };
        float main[4] = {}, cross[4] = {};
        multiply(main, a->hi, b->hi), multiply(cross, a->hi, b->lo), multiply(cross, a->lo, b->hi);
#pragma unroll
        for (int i = 0; i < 4; ++i) sums[e + i] += main[i] + cross[i] / kLoScale;
    }
}

// Random data has a tiny entry in some tens of millions, which must not start the probe.
template <class T>
__device__ bool is_doubtful(const SplitGemm<T> &split, LineInfo line) {
    return !line.is_lone() && line.tiny_entries() > split.k_blocks / 256;
}

struct Patch {
    Work work;
    int first_line, first_col;
    bool has_rare_lines; // it was moved to them, and so speaks for its whole tile
};

// By a whole block. In its tile, a patch moves on to the next doubtful line of A and of B, because
// a single one that fails all along sends that tile to the wide format.
template <class T, int Warps>
__device__ Patch place_patch(const SplitGemm<T> &split, unsigned index, Memory<Warps> &memory) {
    constexpr int most_rare_lines = 8;
    Work work = split.work_of(spread<0>(index, split.gemm.pieces.count()) * kSplitClusterBlocks);
    const int lines = min(split.gemm.m * kRealsIn<T> - int64_t(work.a_panel) * kPanelLines,
                          int64_t(kSplitClusterBlocks * kPanelLines));
    const int cols = split.cols_of(work);
    const unsigned line = spread<1>(index, lines), col = spread<2>(index, cols);
    work.a_panel += line / kPanelLines;

    const unsigned side = thread_index_anew() / kPanelLines,
                   distance = thread_index_anew() % kPanelLines;
    const LineInfo *panel = side == 0 ? split.a.lines + split.a_panel(work) * kPanelLines
                                      : split.b.lines + split.b_panel(work) * kPanelLines;
    const bool is_found =
        side < 2 && is_doubtful(split, panel[((side == 0 ? line : col) + distance) % kPanelLines]);
    if (is_found) atomicMin(&memory.to_first_doubt[side], distance);
    const int found = __syncthreads_count(is_found);
    return {work, int(line + memory.to_first_doubt[0]) % kPanelLines / kStripLines * kStripLines,
            int(col + memory.to_first_doubt[1]) % kPanelLines / kPatchCols * kPatchCols,
            found <= most_rare_lines};
}

// By a whole block, whose warps share out k.
template <class T, int Warps>
__device__ bool fails(const SplitGemm<T> &split, const Patch &patch, Memory<Warps> &memory) {
    const unsigned thread = thread_index_anew(), warp = thread / 32, lane = thread % 32;
    const Work &work = patch.work;
    const int line = patch.first_line + lane / 4, first_col = patch.first_col;
    const int64_t a_panel = split.a_panel(work), b_panel = split.b_panel(work);

    // In the end, a thread judges two sums of its lane, one above the other.
    const int upper = warp % 8 / 2 * 4 + warp % 2;
    const int col_in_panel = first_col + first_col_of_thread(thread) + col_offset(upper);
    const auto risk = risk_of<SplitFormat>;
    const Risk col = risk(split.b, b_panel * kPanelLines + col_in_panel);
    const Risk rows[] = {risk(split.a, a_panel * kPanelLines + line),
                         risk(split.a, a_panel * kPanelLines + line + line_offset(2))};

    if (least_wide_sum(split, work, line, col_in_panel) > 0) split.findings->doubts_wide = true;

    const PackedBlock *a = split.a.blocks + a_panel * split.k_blocks + work.first_k_block;
    const PackedBlock *b = split.b.blocks + b_panel * split.k_blocks + work.first_k_block;
    const int span = span_blocks(work.k_blocks), last_span = (work.k_blocks - 1) / span * span;
    float own[kSums] = {}, sums[2] = {}, partial_sums[2];
    int step = warp;
#pragma unroll 1
    for (int round = 0; round < 2; ++round) {
#pragma unroll 1
        for (; step < (round == 0 ? last_span : work.k_blocks) * kBlockSteps; step += Warps)
            add_step(own, a, b, step, line, first_col + lane / 4);
        __syncthreads();
#pragma unroll
        for (int e = 0; e < kSums; ++e) memory.of_warp[warp][e][lane] = own[e];
        __syncthreads();
#pragma unroll
        for (int i = 0; i < 2; ++i) {
            partial_sums[i] = sums[i], sums[i] = 0;
            for (const auto &part : memory.of_warp) sums[i] += part[upper + 2 * i][lane];
        }
    }
    const auto is_short = [&](int i) {
        return margin(sums[i], partial_sums[i], SplitFormat::least_sum(rows[i], col, 0)) < 0;
    };
    return __syncthreads_or(is_short(0) || is_short(1));
}

// Each thread looks at a few lines, and ordinary data ends here.
template <class T>
__device__ bool has_doubts(const SplitGemm<T> &split) {
    struct alignas(16) Lines {
        LineInfo at[4];
    };
    const PackedOperand &operand = threadIdx.x % 2 ? split.a : split.b;
    const Lines lines = reinterpret_cast<const Lines *>(operand.lines)[spread<0>(
        threadIdx.x / 2, operand.items * operand.panels * (kPanelLines / 4))];
    bool any = false;
#pragma unroll
    for (const LineInfo &line : lines.at) any |= is_doubtful(split, line);
    return __syncthreads_count(any) > 1;
}

// By all threads. A block waits only for patches that a running block has taken, so the blocks need
// not all be on the GPU at once.
template <class T, int Warps>
__device__ bool foresees_failure(const SplitGemm<T> &split, Memory<Warps> &memory) {
    if (__builtin_expect(!has_doubts(split), 1)) return false;
    Findings &findings = *split.findings;
    for (;;) {
        if (threadIdx.x == 0) {
            memory.patch = atomicAdd(&findings.patches_taken, 1);
            memory.to_first_doubt[0] = memory.to_first_doubt[1] = kPanelLines;
        }
        __syncthreads();
        if (memory.patch >= Votes::kPatches) break;
        const Patch patch = place_patch(split, memory.patch, memory);
        // In a product of few waves, some wide tiles take as long as many.
        const bool is_mild = patch.has_rare_lines && split.tiles() > 4 * gridDim.x;
        const Votes vote =
            Votes::one(fails(split, patch, memory) ? is_mild ? Votes::kMild : Votes::kGrave : 0);
        if (threadIdx.x == 0) atomicAdd(&findings.votes.counts, vote.counts);
    }
    Votes votes{};
    while (threadIdx.x == 0 && !votes.are_complete())
        votes = {*static_cast<volatile unsigned *>(&findings.votes.counts)};
    return __syncthreads_or(votes.are_for_wide());
}

} // namespace blasgpu::cuda::probe
