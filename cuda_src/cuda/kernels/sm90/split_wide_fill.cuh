// Fills the stages of the wide format. One warpgroup reads A and another B, as the caller holds
// them, and they split each step on its way to shared memory.
#pragma once

#include "cuda/kernels/sm90/split_wide.cuh"

namespace blasgpu::cuda::sm90::wide {

// Each part takes the nearest BF16 values out of what is left, which is exact. The first two leave
// Inf to the last, which meets only the other operand's first.
template <bool MayBeInf>
__device__ void store_parts(float (&rest)[kChunkDepth], Part (&parts)[kParts], int line,
                            int chunk) {
#pragma unroll
    for (int part = 0; part < kParts; ++part) {
        const auto taken = [&](float value) {
            return MayBeInf && part < kParts - 1 && isinf(value) ? copysignf(1, value) : value;
        };
        uint32_t pairs[kChunkDepth / 2];
#pragma unroll
        for (int i = 0; i < kChunkDepth; i += 2) {
            const uint32_t pair = pairs[i / 2] = bf16_pair(taken(rest[i]), taken(rest[i + 1]));
            rest[i] -= of_bf16_pair(pair, 0), rest[i + 1] -= of_bf16_pair(pair, 1);
        }
        parts[part].at(line, chunk) = {pairs[0], pairs[1], pairs[2], pairs[3]};
    }
}

// In one instruction, where the compiler would take two or more.
template <class T>
__device__ const T *runs_on(const T *from, unsigned runs, unsigned ld) {
    asm("mad.wide.u32 %0, %1, %2, %0;" : "+l"(from) : "r"(ld), "r"(unsigned(runs * sizeof(T))));
    return from;
}

// Fills one operand's half of each stage of a tile. A thread takes four chunks of each step, chosen
// so that a warp reads whole 128-byte segments.
template <class T, bool KMajor, Side Of>
class Splitter {
public:
    __device__ Splitter(const SplitGemm<T> &split, const Work &work, Ring &ring)
        : split_(split), work_(work), ring_(ring) {}

    __device__ void run() {
        const LineInfo *lines = kIsA ? split_.a.lines + split_.a_panel(work_) * kPanelLines
                                     : split_.b.lines + split_.b_panel(work_) * kPanelLines;
#pragma unroll
        for (int i = 0; i < kStepChunks; ++i) {
            const LineInfo info = lines[line(i)];
            scales_[i] = wide_scale(info.root_scale);
            may_have_inf_ |= info.doubts & LineInfo::kHasInfOrNan;
        }
        const int first = work_.first_k_block * kBlockSteps;
        may_have_inf_ = __any_sync(~0u, may_have_inf_);
        const int quick_steps =
            operand().ld <= UINT32_MAX ? work_.piece.depth * kRealsIn<T> / kStepDepth : 0;
        if (quick_steps > 0) {
            if (KMajor && operand().aligned_runs)
                run_quickly<KMajor>(quick_steps);
            else
                run_quickly<false>(quick_steps);
        }
        for (int step = quick_steps; step < steps_of<T>(work_); ++step) run_carefully(first + step);
    }

private:
    using Reader = LineReader<T, KMajor>;
    static constexpr bool kIsA = Of == Side::kA;
    static constexpr int kLineGap = KMajor ? kPanelLines / kStepChunks : 0;

    __device__ int line(int i) const {
        return (KMajor ? thread_ / kStepChunks : thread_) + i * kLineGap;
    }
    __device__ int chunk(int i) const { return KMajor ? thread_ % kStepChunks : i; }
    __device__ const LineSet<T> &operand() const { return kIsA ? split_.gemm.a : split_.gemm.b; }
    __device__ Reader reader(int i) const {
        const int panel = kIsA ? work_.a_panel : work_.piece.col;
        return {operand(),
                Of,
                split_.gemm.k,
                work_.piece.item,
                panel * kPanelLines + line(i),
                (work_.first_k_block + work_.k_blocks) * kBlockChunks};
    }

    __device__ void scale(int i, const typename Reader::Elements &fetched,
                          float (&values)[kChunkDepth]) const {
        reader(i).take_apart(fetched, values);
#pragma unroll
        for (float &value : values) value *= scales_[i];
    }
    __device__ void store(int i, float (&values)[kChunkDepth]) const {
        auto &parts = kIsA ? ring_.stage().a : ring_.stage().b;
        if (__builtin_expect(may_have_inf_, 0))
            store_parts<true>(values, parts, line(i), chunk(i));
        else
            store_parts<false>(values, parts, line(i), chunk(i));
    }
    __device__ void hand_over() {
        order_before_tma();
        __syncwarp();
        if (thread_ % 32 == 0) ring_.filled().arrive();
        ring_.advance();
    }

    // For whole steps. A chunk's successor is on its way as soon as its registers are
    // free. Lines beyond the operand repeat its last, since their sums are not written.
    template <bool LoadsVectors>
    __device__ void run_quickly(int steps) {
        constexpr int chunk_elements = Reader::kElements, rows_per_line = kIsA ? kRealsIn<T> : 1;
        const int first_row =
            (kIsA ? work_.a_panel : work_.piece.col) * kPanelLines / rows_per_line;
        const unsigned last_row = operand().lines_from(first_row, kPanelLines) - 1,
                       ld = operand().ld;
        const unsigned row = kIsA ? row_of_real_line<T>(line(0)) : line(0);
        const T *from =
            operand().at(work_.piece.item, first_row + (KMajor ? 0 : min(row, last_row)),
                         work_.piece.first_k + chunk(0) * chunk_elements);
        const int64_t step_stride = kStepChunks * chunk_elements * (KMajor ? 1 : operand().ld);
        typename Reader::Elements fetched[kStepChunks];
        const auto fetch = [&](int i) {
            const T *of_line =
                KMajor ? runs_on(from, min(row + i * kLineGap / rows_per_line, last_row), ld)
                       : from;
            if constexpr (LoadsVectors) {
                fetched[i] = *reinterpret_cast<const typename Reader::Elements *>(of_line);
            } else {
#pragma unroll
                for (int j = 0; j < chunk_elements; ++j)
                    fetched[i].at[j] =
                        __ldg(KMajor ? of_line + j : runs_on(from, i * chunk_elements + j, ld));
            }
            if (i == kStepChunks - 1) from += step_stride;
        };
#pragma unroll
        for (int i = 0; i < kStepChunks; ++i) fetch(i);
#pragma unroll 1
        for (; steps > 0; --steps) {
            if (steps == 1) from -= step_stride; // reading the last step again spares a branch
#pragma unroll
            for (int i = 0; i < kStepChunks; ++i) {
                float values[kChunkDepth];
                scale(i, fetched[i], values), pin(values);
                fetch(i);
                if (i == 0) ring_.await_drained();
                store(i, values);
            }
            hand_over();
        }
    }

    // For the end of k, beyond which all must be zeros.
    __device__ void run_carefully(int step) {
        thread_ = thread_index_anew() % kWarpgroupThreads;
        typename Reader::Elements fetched[kStepChunks];
#pragma unroll
        for (int i = 0; i < kStepChunks; ++i)
            fetched[i] = reader(i).fetch(step * kStepChunks + chunk(i));
        ring_.await_drained();
#pragma unroll
        for (int i = 0; i < kStepChunks; ++i) {
            float values[kChunkDepth];
            scale(i, fetched[i], values);
            store(i, values);
        }
        hand_over();
    }

    const SplitGemm<T> &split_;
    const Work &work_;
    Ring &ring_;
    unsigned thread_ = thread_index_anew() % kWarpgroupThreads;
    float scales_[kStepChunks];
    bool may_have_inf_ = false;
};

template <Side Of, class T>
__device__ void produce(const SplitGemm<T> &split, const Work &work, Ring &ring) {
    if ((Of == Side::kA ? split.gemm.a : split.gemm.b).k_major)
        Splitter<T, true, Of>(split, work, ring).run();
    else
        Splitter<T, false, Of>(split, work, ring).run();
}

} // namespace blasgpu::cuda::sm90::wide
