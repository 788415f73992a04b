// The wide format on mma.sync. All threads split a step, and then multiply it while the next is on
// its way to their registers.
#pragma once

#include "cuda/kernels/gemm/sm80/patch.cuh"
#include "cuda/kernels/gemm/split/wide.cuh"

namespace blasgpu::cuda::sm80 {

// One thread's chunks of one operand.
template <class T, Side Of>
class WideSplitter {
public:
    __device__ WideSplitter(const SplitGemm<T> &split, const Work &work)
        : split_(split), work_(work) {
        const LineInfo *lines = kIsA ? split.a.lines + split.a_panel(work) * kPanelLines
                                     : split.b.lines + split.b_panel(work) * kPanelLines;
#pragma unroll
        for (int i = 0; i < kChunks; ++i) scales_[i] = wide_scale(lines[line(i)].root_scale);
    }

    __device__ void fetch(int step) { operand().k_major ? fetch<true>(step) : fetch<false>(step); }

    __device__ void store(wide::Part (&parts)[wide::kParts]) {
#pragma unroll
        for (int i = 0; i < kChunks; ++i) {
#pragma unroll
            for (float &value : values_[i]) value *= scales_[i];
            wide::store_parts<true>(values_[i], parts, line(i), chunk(i) * kChunkDepth);
        }
    }

private:
    static constexpr bool kIsA = Of == Side::kA;
    static constexpr int kChunks = kPanelLines * kStepChunks / kTileThreads;

    __device__ const LineSet<T> &operand() const { return kIsA ? split_.gemm.a : split_.gemm.b; }
    // Neighbouring lanes read neighbouring memory.
    __device__ int line(int i) const {
        const unsigned index = thread_index_anew() + i * kTileThreads;
        return operand().k_major ? index / kStepChunks : index % kPanelLines;
    }
    __device__ int chunk(int i) const {
        const unsigned index = thread_index_anew() + i * kTileThreads;
        return operand().k_major ? index % kStepChunks : index / kPanelLines;
    }

    template <bool KMajor>
    __device__ void fetch(int step) {
        const int first_line = (kIsA ? work_.a_panel : work_.piece.col) * kPanelLines;
#pragma unroll
        for (int i = 0; i < kChunks; ++i)
            LineReader<T, KMajor>(operand(), Of, split_.gemm.k, work_.piece.item,
                                  first_line + line(i), split_.k_blocks * kBlockChunks)
                .read(work_.first_k_block * kBlockChunks + step * kStepChunks + chunk(i),
                      values_[i]);
    }

    const SplitGemm<T> &split_;
    const Work &work_;
    float scales_[kChunks], values_[kChunks][kChunkDepth];
};

// The six products that matter, from the smallest to the largest.
__device__ inline void add_wide_step(SplitSums &total, wide::Stage &stage, int cols) {
    const unsigned thread = thread_index_anew();
    const auto load = [=](auto &fragments, wide::Part(&parts)[wide::kParts], int first_line) {
#pragma unroll
        for (int part = 0; part < wide::kParts; ++part)
#pragma unroll
            for (int turn = 0; turn < kStageTurns; ++turn)
                fragments[part][turn].load(
                    first_line, turn,
                    [&](int line, int chunk, int run) {
                        return shared_address(&parts[part].at(line + run, chunk));
                    },
                    thread);
    };
    FragmentOfA a[wide::kParts][kStageTurns];
    load(a, stage.a, thread / 32 * kStripLines);
#pragma unroll
    for (int first = 0; first < 64; first += 8) {
        if (first % 16 == 0 && first > 0 && col_offset(first) >= cols) break; // as in SplitRecipe
        FragmentOfB b[wide::kParts][kStageTurns];
        load(b, stage.b, col_offset(first));
        float step_sum[8] = {};
#pragma unroll
        for (int order = wide::kParts - 1; order >= 0; --order)
#pragma unroll
            for (int i = 0; i <= order; ++i)
#pragma unroll
                for (int turn = 0; turn < kStageTurns; ++turn)
                    multiply_square<__nv_bfloat16>(step_sum, a[i][turn], b[order - i][turn]);
#pragma unroll
        for (int i = 0; i < 8; ++i) total[first + i] += step_sum[i];
    }
}

template <class T>
__device__ void accumulate_wide(SplitSums &total, const SplitGemm<T> &split, const Work &work,
                                Carry &carry, wide::Stage &stage) {
    WideSplitter<T, Side::kA> a(split, work);
    WideSplitter<T, Side::kB> b(split, work);
    const int steps = wide::steps_of<T>(work), span = span_blocks(work.k_blocks) * kBlockSteps;
#pragma unroll 1
    for (int step = -1, span_end = span; step < steps; ++step) {
        if (step == span_end) carry.take_from(total), span_end += span;
        a.fetch(step + 1), b.fetch(step + 1);
        if (step >= 0) add_wide_step(total, stage, split.cols_of(work));
        __syncthreads();
        a.store(stage.a), b.store(stage.b);
        __syncthreads();
    }
    carry.return_to(total);
}

} // namespace blasgpu::cuda::sm80
