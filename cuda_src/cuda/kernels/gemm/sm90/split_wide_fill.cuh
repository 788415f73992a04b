// Fills the stages of the wide format. One warpgroup reads A and another B, as the caller holds
// them, and they split each step on its way to shared memory.
#pragma once

#include "cuda/kernels/gemm/sm90/split_wide.cuh"

namespace blasgpu::cuda::sm90::wide {

// In one instruction, where the compiler would take two or more.
template <class T>
__device__ const T *runs_on(const T *from, unsigned runs, unsigned ld) {
    asm("mad.wide.u32 %0, %1, %2, %0;" : "+l"(from) : "r"(ld), "r"(unsigned(runs * sizeof(T))));
    return from;
}

// How a warpgroup reads a step. The L1 cache takes a cycle for each 128-byte segment that a warp's
// load touches, and the tensor cores need most of its cycles. So the lanes keep close together.
enum class Reading {
    kAcrossLines, // neighbouring lines are adjacent, and a thread takes one
    kVectors,     // along aligned lines, a chunk to a thread
    kElements     // along other lines, half a chunk to a thread
};

// Fills one operand's half of each stage of a tile. A thread takes several slices of each step, of
// which each lies in one line.
template <class T, Side Of, Reading How>
class Splitter {
public:
    __device__ Splitter(const SplitGemm<T> &split, const Work &work, Ring &ring)
        : split_(split), work_(work), ring_(ring) {}

    __device__ void run() {
        const LineInfo *lines = kIsA ? split_.a.lines + split_.a_panel(work_) * kPanelLines
                                     : split_.b.lines + split_.b_panel(work_) * kPanelLines;
#pragma unroll
        for (int i = 0; i < kSlices; ++i) {
            const LineInfo info = lines[line(i)];
            scales_[i] = wide_scale(info.root_scale);
            may_have_inf_ |= info.doubts & LineInfo::kHasInfOrNan;
        }
        may_have_inf_ = __any_sync(~0u, may_have_inf_);
        const int quick_steps = operand().ld <= UINT32_MAX ? work_.piece.depth / kStepElements : 0;
        if (quick_steps > 0) run_quickly(quick_steps);
        for (int step = quick_steps; step < steps_of<T>(work_); ++step) run_carefully(step);
    }

private:
    static constexpr bool kIsA = Of == Side::kA, kAlongLines = How != Reading::kAcrossLines;
    static constexpr int kSliceDepth = How == Reading::kElements ? kChunkDepth / 2 : kChunkDepth;
    static constexpr int kSlices = kStepDepth / kSliceDepth;
    static constexpr int kSliceElements = kSliceDepth / kRealsIn<T>;
    static constexpr int kStepElements = kStepDepth / kRealsIn<T>;
    static constexpr int kLineGap = kAlongLines ? kPanelLines / kSlices : 0;
    static constexpr int kLinesPerRow = kIsA ? kRealsIn<T> : 1;

    struct alignas(How == Reading::kVectors ? 16 : alignof(T)) Slice {
        T at[kSliceElements];
    };

    __device__ const LineSet<T> &operand() const { return kIsA ? split_.gemm.a : split_.gemm.b; }
    __device__ int first_row() const {
        return (kIsA ? work_.a_panel : work_.piece.col) * kPanelLines / kLinesPerRow;
    }
    // Lines beyond the operand repeat its last, since their sums are not written.
    __device__ unsigned last_row() const {
        return operand().lines_from(first_row(), kPanelLines) - 1;
    }

    // Where slice `i` lies in the panel and the step.
    __device__ int line(int i) const {
        return (kAlongLines ? thread_ / kSlices : thread_) + i * kLineGap;
    }
    __device__ unsigned row(int i) const {
        return (kIsA ? row_of_real_line<T>(line(0)) : line(0)) + i * kLineGap / kLinesPerRow;
    }
    __device__ int place(int i) const { return kAlongLines ? thread_ % kSlices : i; }

    __device__ void scale(int i, const Slice &slice, float (&values)[kSliceDepth]) const {
        RealLine<T>(Of, line(0)).take_apart(slice.at, operand().conjugated, values);
#pragma unroll
        for (float &value : values) value *= scales_[i];
    }
    template <bool MayBeInf>
    __device__ void store(int i, float (&values)[kSliceDepth]) const {
        store_parts<MayBeInf>(values, kIsA ? ring_.stage().a : ring_.stage().b, line(i),
                              place(i) * kSliceDepth);
    }
    __device__ void hand_over() {
        order_before_tma();
        __syncwarp();
        if (thread_ % 32 == 0) ring_.filled().arrive();
        ring_.advance();
    }

    // For whole steps. A chunk's worth of slices goes at a time, and their successors are on their
    // way as soon as their registers are free.
    __device__ void run_quickly(int steps) {
        constexpr int at_once = kChunkDepth / kSliceDepth;
        const unsigned last = last_row(), ld = operand().ld;
        const T *from =
            operand().at(work_.piece.item, first_row() + (kAlongLines ? 0 : min(row(0), last)),
                         work_.piece.first_k + place(0) * kSliceElements);
        const int64_t step_stride = kStepElements * (kAlongLines ? 1 : operand().ld);
        Slice fetched[kSlices];
        const auto fetch = [&](int i) {
            const T *of_line = kAlongLines ? runs_on(from, min(row(i), last), ld) : from;
            if constexpr (How == Reading::kVectors) {
                fetched[i] = *reinterpret_cast<const Slice *>(of_line);
            } else {
#pragma unroll
                for (int j = 0; j < kSliceElements; ++j)
                    fetched[i].at[j] = __ldg(
                        kAlongLines ? of_line + j : runs_on(from, i * kSliceElements + j, ld));
            }
            if (i == kSlices - 1) from += step_stride;
        };
#pragma unroll
        for (int i = 0; i < kSlices; ++i) fetch(i);
#pragma unroll 1
        for (; steps > 0; --steps) {
            if (steps == 1) from -= step_stride; // reading the last step again spares a branch
            // Or else the compiler would hold an address for each slice.
            if (How == Reading::kElements) thread_ = thread_index_anew() % kWarpgroupThreads;
#pragma unroll
            for (int first = 0; first < kSlices; first += at_once) {
                float values[at_once][kSliceDepth];
#pragma unroll
                for (int i = 0; i < at_once; ++i)
                    scale(first + i, fetched[first + i], values[i]), pin(values[i]);
#pragma unroll
                for (int i = 0; i < at_once; ++i) fetch(first + i);
                if (first == 0) ring_.await_drained();
                if (__builtin_expect(may_have_inf_, 0)) {
#pragma unroll
                    for (int i = 0; i < at_once; ++i) store<true>(first + i, values[i]);
                } else {
#pragma unroll
                    for (int i = 0; i < at_once; ++i) store<false>(first + i, values[i]);
                }
            }
            hand_over();
        }
    }

    // For the end of k, beyond which all must be zeros.
    __device__ void run_carefully(int step) {
        thread_ = thread_index_anew() % kWarpgroupThreads;
        const unsigned last = last_row();
        const int64_t along_k = kAlongLines ? 1 : operand().ld,
                      across = kAlongLines ? operand().ld : 1;
        const T *from = operand().at(work_.piece.item, first_row(), work_.piece.first_k);
        Slice fetched[kSlices];
#pragma unroll
        for (int i = 0; i < kSlices; ++i)
#pragma unroll
            for (int j = 0; j < kSliceElements; ++j) {
                const int k = step * kStepElements + place(i) * kSliceElements + j;
                fetched[i].at[j] =
                    load_if(k < work_.piece.depth, from + min(row(i), last) * across + k * along_k);
            }
        ring_.await_drained();
#pragma unroll
        for (int i = 0; i < kSlices; ++i) {
            float values[kSliceDepth];
            scale(i, fetched[i], values);
            store<true>(i, values);
        }
        hand_over();
    }

    const SplitGemm<T> &split_;
    const Work &work_;
    Ring &ring_;
    unsigned thread_ = thread_index_anew() % kWarpgroupThreads;
    float scales_[kSlices];
    bool may_have_inf_ = false;
};

template <Side Of, class T>
__device__ void produce(const SplitGemm<T> &split, const Work &work, Ring &ring) {
    const LineSet<T> &operand = Of == Side::kA ? split.gemm.a : split.gemm.b;
    if (!operand.k_major)
        Splitter<T, Of, Reading::kAcrossLines>(split, work, ring).run();
    else if (operand.aligned_runs)
        Splitter<T, Of, Reading::kVectors>(split, work, ring).run();
    else
        Splitter<T, Of, Reading::kElements>(split, work, ring).run();
}

} // namespace blasgpu::cuda::sm90::wide
