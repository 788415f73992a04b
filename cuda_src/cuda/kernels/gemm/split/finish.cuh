// The end of a tile whose lines are beyond doubt, in either format: a warp undoes the scaling of
// its strip.
#pragma once

#include "cuda/kernels/gemm/split/failures.cuh"
#include "cuda/kernels/warp.cuh"

namespace blasgpu::cuda {

// A thread knows its own 2 lines of A. Of B, each lane knows one line in each quarter of the panel.
class StripScales {
public:
    // Starts the loads that the rest needs.
    template <class T>
    __device__ StripScales(const SplitGemm<T> &split, const Work &work) {
        const LineInfo *a_panel = split.a.lines + split.a_panel(work) * kPanelLines;
        const LineInfo *b_panel = split.b.lines + split.b_panel(work) * kPanelLines;
#pragma unroll
        for (int i = 0; i < 2; ++i) rows_[i] = a_panel[first_line_of_thread() + line_offset(2 * i)];
#pragma unroll
        for (int q = 0; q < kQuarters; ++q) cols_[q] = b_panel[32 * q + threadIdx.x % 32];
    }

    __device__ bool warp_has_doubts() const {
        uint32_t doubts = rows_[0].doubts | rows_[1].doubts;
#pragma unroll
        for (const LineInfo &col : cols_) doubts |= col.doubts;
        return __any_sync(~0u, doubts);
    }

    template <class Format>
    __device__ void undo(SplitSums &sums) const {
#pragma unroll
        for (int j = 0; j < 32; ++j) {
            const int upper = j / 2 * 4 + j % 2;
            const float col_root = __shfl_sync(~0u, Format::root(cols_[j / 8]),
                                               first_col_of_thread() + col_offset(upper % 16));
#pragma unroll
            for (int i = 0; i < 2; ++i) {
                const float root = Format::root(rows_[i]) * col_root;
                sums[upper + 2 * i] = sums[upper + 2 * i] * root * root;
            }
        }
    }

private:
    static constexpr int kQuarters = kPanelLines / 32;

    LineInfo rows_[2], cols_[kQuarters];
};

// By a whole warp, after the FP16 products.
template <bool HasEpilogue, class T>
__device__ void finish_strip(const SplitGemm<T> &split, const Work &work, const StripScales &scales,
                             SplitSums &total, const Carry &carry) {
    mark_strip(split.marks[tile_of(work)], TileMarks::kNone);
    if (work.a_panel >= split.a.panels) return;
    if (__builtin_expect(!scales.warp_has_doubts(), 1)) {
        scales.undo<SplitFormat>(total);
        with_target<HasEpilogue ? EpilogueCode::kApart : EpilogueCode::kNone>(
            split.gemm, work.piece,
            [&](const Target<T> &tile) { write_strip(total, target_of_thread(tile, work)); });
    } else {
        DoubtfulStrip<T, SplitFormat> strip(split, work);
        strip.template finish<HasEpilogue ? EpilogueCode::kInline : EpilogueCode::kNone>(
            total, carry, kAllSums);
        report_failures(split, work, strip);
    }
}

// By a whole warp: whether every sum of its strip is right as the wide format leaves it.
template <class T>
__device__ bool is_sure_in_wide_format(const SplitGemm<T> &split, const Work &work) {
    const unsigned thread = thread_index_anew();
    bool is_unsplit = false;
    const auto risk = [&](const PackedOperand &operand, int64_t panel, unsigned line) {
        is_unsplit |= operand.lines[panel * kPanelLines + line].is_unsplit();
        return risk_of<WideFormat>(operand, panel * kPanelLines + line);
    };
    const Risk row =
        risk(split.a, split.a_panel(work), thread / 32 * kStripLines + thread % kStripLines);
    Risk col = risk(split.b, split.b_panel(work), thread % 32);
#pragma unroll
    for (int first = 32; first < kPanelLines; first += 32)
        col = worse(col, risk(split.b, split.b_panel(work), first + thread % 32));
    col = join_lanes(col, worse);
    const float least_sum = WideFormat::least_sum(row, col, work.k_blocks * kBlockDepth);
    return !__any_sync(~0u, is_unsplit || least_sum > 0);
}

} // namespace blasgpu::cuda
