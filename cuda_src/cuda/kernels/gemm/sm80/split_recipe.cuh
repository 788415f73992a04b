// Step 2 of the split-precision product on mma.sync. Two warps share two strips, and each
// multiplies half of the columns, which spares shared memory. They trade halves at the end.
#pragma once

#include "cuda/kernels/gemm/sm80/main_loop.cuh"
#include "cuda/kernels/gemm/sm80/patch.cuh"
#include "cuda/kernels/gemm/split/finish.cuh"
#include "cuda/kernels/gemm/split/probe.cuh"

namespace blasgpu::cuda::sm80 {

static_assert(kStepChunks == kStageChunks);

template <class T>
struct SplitRecipe {
    using Problem = SplitGemm<T>;
    static constexpr int kClusterBlocks = kSplitClusterBlocks, kDepth = kBlockDepth / kRealsIn<T>;
    static constexpr int kThreads = kTileThreads, kBlocksPerMultiprocessor = 1;

    static constexpr int kHalfCols = kPanelLines / 2, kHalfSums = kHalfCols / 2;

    using StepPart = Chunk[kStepChunks][kPanelLines];
    struct Stage {
        StepPart a_hi, a_lo, b_hi, b_lo;
    };
    struct Memory {
        Stage stages[2];
        union {
            CarrySpace carries[kConsumerGroups];
            probe::Memory<kThreads / 32> of_probe;
        };
    };

    __device__ static bool is_passed_over(const Problem &split, Memory &memory) {
        return probe::foresees_failure(split, memory.of_probe);
    }

    __device__ static void compute(const Problem &split, const Work &work, Memory &memory) {
        if (work.a_panel >= split.a.panels)
            return mark_strip(split.marks[tile_of(work)], TileMarks::kNone);
        const PackedBlock *a =
            split.a.blocks + split.a_panel(work) * split.k_blocks + work.first_k_block;
        const PackedBlock *b =
            split.b.blocks + split.b_panel(work) * split.k_blocks + work.first_k_block;
        const unsigned thread = thread_index_anew();
        const int cols = split.cols_of(work);
        const auto copy = [&](unsigned step, Stage &stage) {
            const unsigned block = step / kBlockSteps, chunk = step % kBlockSteps * kStepChunks;
            copy_part(stage.a_hi, a[block].hi[chunk], thread),
                copy_part(stage.a_lo, a[block].lo[chunk], thread);
            copy_part(stage.b_hi, b[block].hi[chunk], thread),
                copy_part(stage.b_lo, b[block].lo[chunk], thread);
        };
        SplitSums total = {}, cross_sum = {};
        const auto end_span = [&] {
#pragma unroll
            for (int i = 0; i < 64; ++i)
                total[i] = fmaf(cross_sum[i], 1 / kLoScale, total[i]), cross_sum[i] = 0;
        };
        Carry carry(memory.carries[thread / kWarpgroupThreads]);
        const int span = span_blocks(work.k_blocks) * kBlockSteps;
        int span_end = span;
        for_each_step(work.k_blocks * kBlockSteps, memory.stages, copy,
                      [&](int step, const Stage &stage, auto refill) {
                          refill();
                          if (step == span_end)
                              end_span(), carry.take_from(total), span_end += span;
                          add_step(total, cross_sum, stage, thread, cols);
                      });
        const StripScales scales(split, work);
        end_span();
        carry.return_to(total);
        trade(total, memory, thread);
        carry.rearrange([&](auto &words) { trade(words, memory, thread); });
        finish_strip<true>(split, work, scales, total, carry);
    }

private:
    __device__ static void copy_part(StepPart &to, const Chunk *from, unsigned thread) {
#pragma unroll
        for (int i = 0; i < kStepChunks * kPanelLines; i += kThreads)
            async_copy_first(shared_address(to[0] + i + thread), from + i + thread, 16);
    }

    // As on Hopper, hi * hi joins the total with proper rounding after each step.
    __device__ static void add_step(SplitSums &total, SplitSums &cross_sum, const Stage &stage,
                                    unsigned thread, int cols) {
        const auto load = [=](auto &fragments, const StepPart &part, int first_line) {
#pragma unroll
            for (int turn = 0; turn < kStageTurns; ++turn)
                fragments[turn].load(
                    first_line, turn,
                    [&](int line, int chunk, int run) {
                        return shared_address(&part[chunk][line + run]);
                    },
                    thread);
        };
        const int first_line = thread / 64 * 2 * kStripLines,
                  first_col = thread / 32 % 2 * kHalfCols;
        FragmentOfA a_hi[2][kStageTurns], a_lo[2][kStageTurns];
#pragma unroll
        for (int i = 0; i < 2; ++i)
            load(a_hi[i], stage.a_hi, first_line + i * kStripLines),
                load(a_lo[i], stage.a_lo, first_line + i * kStripLines);
#pragma unroll
        for (int e = 0; e < kHalfSums; e += 8) {
            // The branch also keeps loads from running ahead until registers spill.
            if (e == kHalfSums / 2 && col_offset(e) >= cols) break;
            FragmentOfB b_hi[kStageTurns], b_lo[kStageTurns];
            load(b_hi, stage.b_hi, first_col + col_offset(e)),
                load(b_lo, stage.b_lo, first_col + col_offset(e));
#pragma unroll
            for (int i = 0; i < 2; ++i) {
                const int first = i * kHalfSums + e;
                float step_sum[8] = {};
#pragma unroll
                for (int turn = 0; turn < kStageTurns; ++turn) {
                    multiply_square<__half>(cross_sum + first, a_lo[i][turn], b_hi[turn]);
                    multiply_square<__half>(step_sum, a_hi[i][turn], b_hi[turn]);
                    multiply_square<__half>(cross_sum + first, a_hi[i][turn], b_lo[turn]);
                }
#pragma unroll
                for (int j = 0; j < 8; ++j) total[first + j] += step_sum[j];
            }
        }
    }

    // From half of two strips to the whole of this warp's own.
    template <class Word, int Count>
    __device__ static void trade(Word (&words)[Count], Memory &memory, unsigned thread) {
        constexpr int half = Count / 2;
        auto &sent = reinterpret_cast<Word(&)[half][kThreads]>(memory.stages);
        const bool is_second = thread / 32 % 2;
#pragma unroll
        for (int i = 0; i < half; ++i) sent[i][thread] = is_second ? words[i] : words[half + i];
        __syncthreads();
#pragma unroll
        for (int i = 0; i < half; ++i) {
            const Word taken = sent[i][thread ^ 32];
            words[i] = is_second ? taken : words[i],
            words[half + i] = is_second ? words[half + i] : taken;
        }
        __syncthreads();
    }
};

} // namespace blasgpu::cuda::sm80
