// The wide format: each value as three BF16 parts, which have FP32's exponent and all its 24 bits.
//
// It has no packed form. One warpgroup reads A and another B, as the caller holds them, and they
// split each step into a stage of the ring. So any tile can take this format by itself.
#pragma once

#include "cuda/kernels/sm90/split_carry.cuh"

namespace blasgpu::cuda::sm90::wide {

constexpr int kParts = 3;

// One step of a panel. Its lines are swizzled, so that neither layout's stores meet in a bank.
struct alignas(1024) Part {
    uint4 chunks[kPanelLines][kStepChunks];

    __device__ uint4 &at(int line, int chunk) { return chunks[line][chunk ^ line / 2 % 4]; }
};
struct Stage {
    Part a[kParts], b[kParts];
};
using Ring = sm90::Ring<Stage, 3>;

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
        bool has_inf_or_nan = false;
#pragma unroll
        for (int i = 0; i < kStepChunks; ++i) {
            const LineInfo info = lines[line(i)];
            scales_[i] = wide_scale(info.root_scale);
            has_inf_or_nan |= info.doubts & LineInfo::kHasInfOrNan;
        }
        const int first = work_.first_k_block * kBlockSteps;
        const bool is_quick = !__any_sync(~0u, has_inf_or_nan) && operand().ld <= UINT32_MAX;
        const int quick_steps = is_quick ? work_.piece.depth * kRealsIn<T> / kStepDepth : 0;
        if (quick_steps > 0) {
            if (KMajor && operand().aligned_runs)
                run_quickly<KMajor>(quick_steps);
            else
                run_quickly<false>(quick_steps);
        }
        for (int step = quick_steps; step < work_.k_blocks * kBlockSteps; ++step)
            run_carefully(first + step);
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
    template <bool MayBeInf>
    __device__ void store(int i, float (&values)[kChunkDepth]) const {
        store_parts<MayBeInf>(values, kIsA ? ring_.stage().a : ring_.stage().b, line(i), chunk(i));
    }
    __device__ void hand_over() {
        publish_to_tma();
        __syncwarp();
        if (thread_ % 32 == 0) ring_.filled().arrive();
        ring_.advance();
    }

    // For whole steps without Inf. A chunk's successor is on its way as soon as its registers are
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
                store<false>(i, values);
                __syncwarp(); // the compiler would overlap the chunks, and run out of registers
            }
            hand_over();
        }
    }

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
            store<true>(i, values);
        }
        hand_over();
    }

    const SplitGemm<T> &split_;
    const Work &work_;
    Ring &ring_;
    unsigned thread_ = thread_index_anew() % kWarpgroupThreads;
    float scales_[kStepChunks];
};

template <Side Of, class T>
__device__ void produce(const SplitGemm<T> &split, const Work &work, Ring &ring) {
    if ((Of == Side::kA ? split.gemm.a : split.gemm.b).k_major)
        Splitter<T, true, Of>(split, work, ring).run();
    else
        Splitter<T, false, Of>(split, work, ring).run();
}

// Starts the six products that matter, from the smallest to the largest. So the tensor cores
// truncate only the last at its full size.
__device__ inline void multiply_step(SplitSums &sum, const Stage &stage, int group) {
    constexpr int step_bytes = sizeof(Part::chunks[0]);
    const auto descriptor = [](const void *start) {
        return matrix_descriptor(start, 0, 8 * step_bytes, Swizzle::k64Bytes);
    };
    const uint64_t a = descriptor(stage.a[0].chunks[group * kGroupLines]), b = descriptor(stage.b);
#pragma unroll
    for (int order = kParts - 1; order >= 0; --order)
#pragma unroll
        for (int i = 0; i <= order; ++i)
#pragma unroll
            for (int byte = 0; byte < step_bytes; byte += kWgmmaDepthBytes)
                wgmma<__nv_bfloat16>(sum, a + descriptor_offset(i * sizeof(Part) + byte),
                                     b + descriptor_offset((order - i) * sizeof(Part) + byte),
                                     order < kParts - 1 || i > 0 || byte > 0);
}

// While one warpgroup adds a step to its total, the other has the tensor cores.
__device__ inline void accumulate(SplitSums &total, const Work &work, Ring &ring, Carry &carry,
                                  int group) {
    const int span = span_blocks(work.k_blocks) * kBlockSteps;
    for (int steps_left = work.k_blocks * kBlockSteps;; carry.take_from(total)) {
        for (int step = min(span, steps_left); step > 0; --step) {
            SplitSums step_sum;
            ring.await_filled();
            wgmma_begin();
            multiply_step(step_sum, ring.stage(), group);
            wgmma_commit();
            wgmma_wait<0>();
            pin(step_sum);
            ring.advance();
            ring.hand_back_previous_stage();
#pragma unroll
            for (int i = 0; i < 64; ++i) total[i] += step_sum[i];
        }
        if ((steps_left -= span) <= 0) break;
    }
    carry.return_to(total);
}

} // namespace blasgpu::cuda::sm90::wide
