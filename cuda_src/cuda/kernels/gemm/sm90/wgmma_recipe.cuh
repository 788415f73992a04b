// The main loop for FP16, BF16 and TF32: one product, with float sums.
#pragma once

#include "cuda/kernels/gemm/formats/strip.cuh"
#include "cuda/kernels/gemm/sm90/main_loop.cuh"
#include "cuda/kernels/gemm/sm90/tensor_map.hpp"

namespace blasgpu::cuda::sm90 {

template <class T>
struct MappedGemm {
    CUtensorMap a, b, d;
    DeviceGemm<T> gemm;
    bool has_d_map;
    bool a_k_major, b_k_major; // as the maps hold them, which for TF32 is always so
};

template <class T, int Cols, int ClusterBlocks>
struct WgmmaRecipe {
    using Problem = MappedGemm<T>;
    using Element = T;
    using Real = RealOf<T>;
    static constexpr int kRows = ClusterBlocks * kBlockLines / kRealsIn<T>, kCols = Cols;
    static constexpr int kClusterBlocks = ClusterBlocks;
    static constexpr int kDepth = kBoxRunBytes / sizeof(T), kStep = kDepth;
    static constexpr int kBBoxes = Cols / kBoxRuns;

    // In either layout, a box holds 64 lines.
    struct Stage {
        Box a[kConsumerGroups], b[kBBoxes];
    };
    static constexpr int kStages = 192 * 1024 / sizeof(Stage);
    using Ring = sm90::Ring<Stage, kStages, kClusterBlocks>;
    // Parts of D on their way out: one is filled while TMA reads the other.
    using Scratch = Box[2];

    __device__ static bool is_passed_over(const Problem &, Scratch *) { return false; }

    __device__ static void load(const Problem &problem, const Work &work, int k_block, Stage &stage,
                                Barrier &filled) {
        const int k = k_block * (kBoxRunBytes / sizeof(Real));
        const auto corner = [&](const LineSet<T> &operand, bool k_major, int box) {
            const int line = box * kBoxRuns, item = operand.stride ? work.piece.item : 0;
            return k_major || !kIsHalf<T> ? Corner{k, line, item} : Corner{line, k, item};
        };
#pragma unroll
        for (int box = 0; box < kBBoxes; ++box) {
            if (box % ClusterBlocks != work.rank) continue;
            const Corner at =
                corner(problem.gemm.b, problem.b_k_major, work.piece.col * kBBoxes + box);
            if constexpr (ClusterBlocks > 1)
                box_multicast(&stage.b[box], &problem.b, at, filled, (1 << ClusterBlocks) - 1);
            else
                box_copy(&stage.b[box], &problem.b, at, filled);
        }
#pragma unroll
        for (int box = 0; box < kConsumerGroups; ++box)
            box_copy(
                &stage.a[box], &problem.a,
                corner(problem.gemm.a, problem.a_k_major, work.a_panel * kConsumerGroups + box),
                filled);
    }

    __device__ static void compute(const Problem &problem, const Work &work, Ring &ring,
                                   Scratch &scratch, int group) {
        Accumulator<Cols> sums;
        // The layouts are part of the instruction. They share the rest, which is most of the code.
        if constexpr (kIsHalf<T>)
            with_constants(problem.a_k_major, problem.b_k_major, [&](auto a, auto b) {
                multiply<a.value, b.value>(sums, work, ring, group);
            });
        else
            multiply<true, true>(sums, work, ring, group);
        ring.hand_back_previous_stage();

        with_target(problem.gemm, work.piece, [&](const auto &tile) {
            const auto target = target_of_thread(tile, work);
            if constexpr (sizeof(*tile.d) == 2) {
                if (problem.has_d_map)
                    return store_boxes(problem, work, sums, target, scratch, group);
            }
            write_strip(sums, target);
        });
    }

private:
    template <bool AKMajor, bool BKMajor>
    __device__ static void multiply(Accumulator<Cols> &sums, const Work &work, Ring &ring,
                                    int group) {
        accumulate<kBoxRunBytes>(sums, work, ring, [&](const Stage &stage, int step, bool adds) {
            wgmma<Real, AKMajor, BKMajor>(sums, descriptor(stage.a[group], AKMajor, step),
                                          descriptor(stage.b[0], BKMajor, step), adds);
        });
    }

    __device__ static uint64_t descriptor(const Box &box, bool k_major, int step) {
        constexpr int step_runs = kWgmmaDepthBytes / sizeof(Real);
        return matrix_descriptor(&box, sizeof(Box), 8 * kBoxRunBytes, Swizzle::k128Bytes) +
               descriptor_offset(step * (k_major ? kWgmmaDepthBytes : step_runs * kBoxRunBytes));
    }

    // A thread's own 16-bit stores would be scattered. These are whole, and nobody waits for them.
    __device__ static void store_boxes(const Problem &problem, const Work &work,
                                       const Accumulator<Cols> &sums, const Target<T> &strip,
                                       Scratch &scratch, int group) {
        const int lane = threadIdx.x % 32, warp = threadIdx.x / 32 % 4;
        const bool leads = threadIdx.x % kWarpgroupThreads == 0;
        // Each 16 bytes of a run have moved by the run's number.
        const int run = lane / 16 * 8 + lane % 8,
                  in_run = ((2 * warp + lane / 8 % 2) ^ lane % 8) * 16;
#pragma unroll
        for (int part = 0; part < kBBoxes; ++part) {
            const Target<T> target = strip.from(0, part * kBoxRuns);
            float results[kBoxRuns / 2];
            target.find(
                results, [&](int e) { return target.place(line_offset(e), col_offset(e)); },
                [&](int e) { return sums[part * kBoxRuns / 2 + e]; });

            Box &box = scratch[part % 2];
            if (leads) part == 0 ? box_stores_wait<0>() : box_stores_wait<1>();
            sync_threads(1 + group, kWarpgroupThreads);
#pragma unroll
            for (int col = 0; col < kBoxRuns; col += 16) {
                const float *sum = &results[col / 2];
                const uint32_t pairs[] = {pair(sum), pair(sum + 2), pair(sum + 4), pair(sum + 6)};
                store_columns(&box.runs[col + run][in_run], pairs);
            }
            order_before_tma();
            sync_threads(1 + group, kWarpgroupThreads);
            if (leads)
                box_store(&problem.d,
                          {work.a_panel * kBlockLines + group * kGroupLines,
                           work.piece.col * Cols + part * kBoxRuns, work.piece.item},
                          &box);
        }
    }

    __device__ static uint32_t pair(const float *sums) {
        const auto bits = [](auto halves) { return *reinterpret_cast<uint32_t *>(&halves); };
        if constexpr (std::is_same_v<T, __half>)
            return bits(__floats2half2_rn(sums[0], sums[1]));
        else
            return bits(__floats2bfloat162_rn(sums[0], sums[1]));
    }
};

} // namespace blasgpu::cuda::sm90
