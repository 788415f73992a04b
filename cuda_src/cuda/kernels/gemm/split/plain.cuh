// The last resort: the FMA kernel computes a tile from the caller's own A and B, and writes the
// sums that failed in the wide format too.
#pragma once

#include "cuda/kernels/gemm/fma.cuh"
#include "cuda/kernels/gemm/split/gemm.cuh"

namespace blasgpu::cuda::plain {

template <class T>
using Tiling = std::conditional_t<kIsComplex<T>, fma::Tiling<T, 64, 128, 16, 1, 4, 8, 1>,
                                  fma::Tiling<T, 128, 128, 8, 1, 8, 8, 1>>;

// Sums move to a second level after this many products, so that the error does not grow with k.
constexpr int kFirstLevelDepth = 256;
constexpr int kPatchReals = kPanelLines * kPanelLines / kTileThreads;

// Of a thread's second level, what has no room here stays in registers.
template <class T, int SharedReals>
struct Memory {
    fma::SharedMemory<Tiling<T>> slabs;
    float second_level[SharedReals][kTileThreads];
};

// By the threads of a tile, which must be all that the block has left.
template <class T, int SharedReals>
__device__ void compute(const SplitGemm<T> &split, const Work &work,
                        Memory<T, SharedReals> &memory) {
    using I = Tiling<T>;
    static_assert(I::kRows * kRealsIn<T> == kPanelLines && I::kCols == kPanelLines &&
                  I::kThreads == kTileThreads);
    fma::Patch<I> patch;
    float in_registers[kPatchReals];
    const auto total_of = [&](int i) -> float & {
        return i < SharedReals ? memory.second_level[i][threadIdx.x] : in_registers[i];
    };
    const auto for_each_sum = [&](auto body) {
#pragma unroll
        for (int i = 0; i < kPatchReals / kRealsIn<T>; ++i) {
            T &sum = patch.sum[i / I::kPatchRows][i % I::kPatchRows];
            if constexpr (kIsComplex<T>) {
                body(sum.x, total_of(2 * i));
                body(sum.y, total_of(2 * i + 1));
            } else {
                body(sum, total_of(i));
            }
        }
    };
    const auto move_to_second_level = [&](int64_t k_left) {
        if (uint32_t(k_left) % (kFirstLevelDepth / kRealsIn<T>) >= I::kStep) return;
        for_each_sum([](float &sum, float &total) {
            // What the addition rounds away stays behind, and joins the next one.
            const float rounded = total + sum;
            sum = isfinite(rounded) ? sum - (rounded - total) : 0;
            total = rounded;
        });
    };
    for_each_sum([](float, float &total) { total = 0; });
    fma::accumulate<I, fma::kAnyLayouts>(patch, memory.slabs, split.gemm, work.piece, work.a_panel,
                                         move_to_second_level);
    for_each_sum([](float &sum, float total) { sum += total; });

    const auto has_failed = [&](int row, int col) {
        const SumPlace place = place_of_sum(kIsComplex<T> ? row / 8 * 16 + row % 8 : row, col);
        return bool(split.failed[tile_of(work)][place.thread] >> place.e & 1);
    };
    with_target<EpilogueCode::kInline>(split.gemm, work.piece, [&](const Target<T> &tile) {
        fma::write_tile(patch, memory.slabs, tile.from(work.rank * I::kRows, 0), has_failed);
    });
}

} // namespace blasgpu::cuda::plain
