// A block's tile on the FP64 tensor cores, and how its sums are written.
#pragma once

#include "cuda/kernels/gemm/fp64/patch.cuh"
#include "cuda/kernels/gemm/target.cuh"
#include "cuda/kernels/gemm/work.cuh"

namespace blasgpu::cuda::fp64 {

// A small tile has too few patches to occupy a block, so its warps form several slices, which each
// take a part of every step and add up their sums at the end.
template <class T, int Rows, int Cols, int Step, int PatchRows, int PatchCols, int Slices,
          int Blocks, int MmaDepth, bool ThreeProducts, bool SuitsTma>
struct Tile {
    using Element = T;
    static constexpr bool kHasThreeProducts = ThreeProducts;
    static constexpr int kRows = Rows, kCols = Cols, kPatchRows = PatchRows, kPatchCols = PatchCols;
    static constexpr int kSlices = Slices, kStep = Step, kSliceDepth = Step / Slices;
    static constexpr int kMmaDepth = MmaDepth;
    static constexpr int kWarpsDown = Rows / PatchRows, kWarpsAcross = Cols / PatchCols;
    static constexpr int kConsumers = 32 * kWarpsDown * kWarpsAcross * Slices;
    static constexpr int kBlocksPerMultiprocessor = Blocks;
    static constexpr bool kSuitsTma = SuitsTma;
    static_assert(kConsumers % kWarpgroupThreads == 0 && kSliceDepth % kMmaDepth == 0);

    struct alignas(kSuitsTma ? 1024 : 128) Stage {
        T a[Rows * Step], b[Cols * Step];
    };

    // The sums leave in rounds, of this many columns from each patch.
    static constexpr int kRoundCols = std::clamp<int>(
        (Blocks == 1 ? 32 : 16) * 1024 / (Slices * kWarpsAcross * Rows * sizeof(T)) / 8 * 8, 8,
        PatchCols);
    // The padding spreads the columns that a warp writes at once over the banks.
    using Finished = T[Slices][kWarpsAcross * kRoundCols][Rows + kVectorLength<T>];
    static_assert(PatchCols % kRoundCols == 0);
};

// The sums pass through shared memory: there the slices meet in a fixed order, and the stores
// become contiguous whatever ldd is.
template <class I, class T>
__device__ void write_tile(const Patch<I> &patch, typename I::Finished &finished,
                           const Target<T> &tile) {
    constexpr int slots = I::kWarpsAcross * I::kRoundCols, slots_at_once = I::kConsumers / I::kRows;
    constexpr int slots_each = ceil_div(slots, slots_at_once);
    const auto col_of = [](int slot) {
        return slot / I::kRoundCols * I::kPatchCols + slot % I::kRoundCols;
    };
    const int row = threadIdx.x % I::kRows, first_slot = threadIdx.x / I::kRows;
#pragma unroll
    for (int round = 0; round < I::kPatchCols / I::kRoundCols; ++round) {
        sync_threads(1, I::kConsumers);
        patch.store(finished, round);
        sync_threads(1, I::kConsumers);
        if (slots_at_once > slots && first_slot >= slots) continue;
        const Target<T> target = tile.from(row, col_of(first_slot) + round * I::kRoundCols);
        const auto place = [&](int i) { return target.place(0, col_of(i * slots_at_once)); };
        target.template write<slots_each>(place, [&](int i) {
            T sum = finished[0][first_slot + i * slots_at_once][row];
#pragma unroll
            for (int slice = 1; slice < I::kSlices; ++slice)
                sum = add(sum, finished[slice][first_slot + i * slots_at_once][row]);
            return sum;
        });
    }
}

} // namespace blasgpu::cuda::fp64
