// Step 3 of the split-precision product: the FMA kernel computes the strips that step 2 marked,
// from the original operands. On ordinary data, every block leaves at once.
#include "cuda/kernels/gemm_fma.cuh"
#include "cuda/kernels/launch.cuh"
#include "cuda/kernels/sm90/split_format.cuh"

namespace blasgpu::cuda::sm90 {
namespace {

using Tiling = fma::LargeTile;
static_assert(Tiling::kRows == kPanelLines && Tiling::kCols == kPanelLines);

// Sums move to a second level after this many products, so that the error of a tile that falls back
// does not grow with k.
constexpr int kFirstLevelDepth = 256;
constexpr int kPatchSums = Tiling::kPatchRows * Tiling::kPatchCols;
using SecondLevel = float[kPatchSums][Tiling::kThreads];

template <bool AKMajor, bool BKMajor>
__global__ void __launch_bounds__(Tiling::kThreads, Tiling::kBlocksPerMultiprocessor)
    split_fallback(const __grid_constant__ SplitGemm split) {
    __shared__ fma::SharedMemory<Tiling> shared;
    extern __shared__ float second_level[][Tiling::kThreads];
    const TilePosition tile = fma::tile_of_block<Tiling>(split.gemm);
    wait_for_previous_kernel();
    const TileMarks &marks = split.marks_of(tile);
    if (!marks.any) return;
    if (threadIdx.x == 0) atomicAdd(split.fallback_count, 1);

    fma::Patch<Tiling> patch;
    const auto for_each_sum = [&](auto body) {
#pragma unroll
        for (int i = 0; i < kPatchSums; ++i)
            body(patch.sum[i / Tiling::kPatchRows][i % Tiling::kPatchRows],
                 second_level[i][threadIdx.x]);
    };
    for_each_sum([](float, float &total) { total = 0; });
    fma::accumulate<Tiling, AKMajor, BKMajor>(patch, shared, split.gemm, tile, [&](int64_t k_left) {
        if (uint32_t(k_left) % kFirstLevelDepth >= Tiling::kStep) return;
        for_each_sum([](float &sum, float &total) {
            // What the addition rounds away stays behind, and joins the next one.
            const float rounded = total + sum;
            sum = isfinite(rounded) ? sum - (rounded - total) : 0;
            total = rounded;
        });
    });
    for_each_sum([](float &sum, float total) { sum += total; });
    fma::write_tile(patch, shared, split.gemm, tile,
                    marks.strip[threadIdx.x % kPanelLines / kStripRows]);
}

// Indexed by whether A, and then B, is k-major.
void (*const kKernels[2][2])(SplitGemm) = {
    {split_fallback<false, false>, split_fallback<false, true>},
    {split_fallback<true, false>, split_fallback<true, true>}};

} // namespace

void load_fallback() { load(kKernels); }

void launch_fallback(cudaStream_t stream, const SplitGemm &split) {
    Launch launch{stream, fma::tile_count<Tiling>(split.gemm), Tiling::kThreads,
                  sizeof(SecondLevel)};
    launch.starts_early = true;
    launch(kKernels[split.gemm.a.k_major][split.gemm.b.k_major], split);
}

} // namespace blasgpu::cuda::sm90
