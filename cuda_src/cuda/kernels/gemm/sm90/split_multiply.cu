// Step 2 of the split-precision product: the main loop, with three FP16 products for each k-block.
#include "cuda/kernels/gemm/sm90/main_loop.cuh"
#include "cuda/kernels/gemm/sm90/split_steps.cuh"
#include "cuda/kernels/gemm/split/finish.cuh"
#include "cuda/kernels/gemm/split/probe.cuh"

namespace blasgpu::cuda::sm90 {
namespace {

constexpr int kWgmmaDepth = kWgmmaDepthBytes / sizeof(__half);

// A plain product has a kernel of its own: beside the epilogue's code, it ran up to 4% slower.
template <class T, bool HasEpilogue>
struct SplitRecipe {
    using Problem = SplitGemm<T>;
    static constexpr int kClusterBlocks = kSplitClusterBlocks;
    static constexpr int kStages = 3;
    static constexpr int kDepth = kBlockDepth / kRealsIn<T>;

    struct Stage {
        PackedBlock a, b;
    };
    using Ring = sm90::Ring<Stage, kStages, kClusterBlocks>;
    using Scratch = CarrySpace;

    __device__ static bool is_passed_over(const Problem &split,
                                          Scratch (&scratch)[kConsumerGroups]) {
        using Memory = probe::Memory<kMainLoopThreads / 32>;
        static_assert(sizeof(Memory) <= sizeof scratch);
        return probe::foresees_failure(split, reinterpret_cast<Memory &>(scratch));
    }

    __device__ static void load(const Problem &split, const Work &work, int k_block, Stage &stage,
                                Barrier &filled) {
        constexpr uint32_t b_share = sizeof(PackedBlock) / kClusterBlocks;
        const uint32_t b_offset = work.rank * b_share;
        const PackedBlock *a = split.a.blocks + split.a_panel(work) * split.k_blocks + k_block;
        const PackedBlock *b = split.b.blocks + split.b_panel(work) * split.k_blocks + k_block;
        bulk_multicast(reinterpret_cast<char *>(&stage.b) + b_offset,
                       reinterpret_cast<const char *>(b) + b_offset, b_share, filled,
                       (1 << kClusterBlocks) - 1);
        bulk_copy(&stage.a, a, sizeof(PackedBlock), filled);
    }

    __device__ static void compute(const Problem &split, const Work &work, Ring &ring,
                                   Scratch &scratch, int group) {
        SplitSums total = {}, cross_sum;
        Carry carry(scratch);
        const int usual_span = span_blocks(work.k_blocks);
        // The groups' spans end at different times, so that one of them always has work for the
        // tensor cores.
        int span = usual_span + group;
        for (int blocks_left = work.k_blocks;; span = usual_span) {
            start_span(ring, group, total, cross_sum, min(span, blocks_left));
            if ((blocks_left -= span) <= 0) break;
            end_span(ring, total, cross_sum);
            carry.take_from(total);
        }
        const StripScales scales(split, work);
        end_span(ring, total, cross_sum);
        carry.return_to(total);
        finish_strip<HasEpilogue>(split, work, scales, total, carry);
    }

private:
    // The tensor cores truncate as they add. So hi * hi is summed there for one step only, and
    // joins the total with proper rounding. The cross terms are 2^11 times smaller, and can stay
    // for a span of k-blocks. The last of them are still running when this returns.
    __device__ static void start_span(Ring &ring, int group, SplitSums &total, SplitSums &cross_sum,
                                      int blocks) {
        SplitSums step_sum;
        int block = 0;
        do {
            ring.await_filled();
            const Stage &stage = ring.stage();
#pragma unroll
            for (int k = 0; k < kBlockDepth; k += kStepDepth) {
                wgmma_begin();
                multiply_step(step_sum, stage.a.hi, stage.b.hi, group, k, false);
                wgmma_commit();
                if (k == 0) {
                    wgmma_wait<1>();
                    if (block > 0) ring.hand_back_previous_stage();
                }

                wgmma_begin();
                multiply_step(cross_sum, stage.a.hi, stage.b.lo, group, k, block > 0 || k > 0);
                multiply_step(cross_sum, stage.a.lo, stage.b.hi, group, k, true);
                wgmma_commit();

                // The cross terms keep the tensor cores busy during these additions.
                wgmma_wait<1>();
                pin(step_sum);
#pragma unroll
                for (int i = 0; i < 64; ++i) total[i] += step_sum[i];
            }
            ring.advance();
        } while (++block < blocks);
    }

    // Starts sum (+)= a b' over one step, for this warpgroup's lines.
    __device__ static void multiply_step(SplitSums &sum, const BlockPart &a, const BlockPart &b,
                                         int group, int first_k, bool accumulate) {
        constexpr uint32_t along_k = sizeof(a[0]), across_lines = 8 * sizeof(Chunk);
        const uint64_t a_start =
            matrix_descriptor(&a[0][group * kGroupLines], along_k, across_lines, Swizzle::kNone);
        const uint64_t b_start = matrix_descriptor(&b[0][0], along_k, across_lines, Swizzle::kNone);
#pragma unroll
        for (int k = first_k; k < first_k + kStepDepth; k += kWgmmaDepth) {
            const uint32_t offset = descriptor_offset(k / kChunkDepth * along_k);
            wgmma<__half>(sum, a_start + offset, b_start + offset, accumulate || k > first_k);
        }
    }

    __device__ static void end_span(Ring &ring, SplitSums &total, SplitSums &cross_sum) {
        wgmma_wait<0>();
        pin(cross_sum);
        ring.hand_back_previous_stage();
#pragma unroll
        for (int i = 0; i < 64; ++i) total[i] = fmaf(cross_sum[i], 1 / kLoScale, total[i]);
    }
};

} // namespace

template <class T>
void launch_multiply(const KernelCall &call, const SplitGemm<T> &split) {
    if (split.gemm.epilogue)
        launch_main_loop<SplitRecipe<T, true>>(call, split, split.gemm.pieces.count());
    else
        launch_main_loop<SplitRecipe<T, false>>(call, split, split.gemm.pieces.count());
}

template void launch_multiply(const KernelCall &, const SplitGemm<float> &);
template void launch_multiply(const KernelCall &, const SplitGemm<ComplexFloat> &);

} // namespace blasgpu::cuda::sm90
