// Queues the kernels of the split-precision product: pack, multiply and mend.
#include "cuda/kernels/gemm/sm80/launchers.hpp"
#include "cuda/kernels/gemm/sm80/split_recipe.cuh"
#include "cuda/kernels/gemm/sm80/split_wide.cuh"
#include "cuda/kernels/gemm/split/mend.cuh"
#include "cuda/kernels/gemm/split/pack.cuh"

namespace blasgpu::cuda::sm80 {

namespace {

// The team that packs a bundle of lines.
struct OneBlock {
    static constexpr int kMostBlocks = 1, kBlocksPerMultiprocessor = 1;

    Survey of_line[pack::kBundleLines];

    __device__ static void sync() { __syncthreads(); }
    __device__ void start(const pack::Grid &) {}
    template <class Sum>
    __device__ void share(const pack::Place &at, Sum sum_of_block) {
        if (at.warp == 0) of_line[at.lane] = sum_of_block();
    }
    __device__ Survey total(const pack::Place &at) const { return of_line[at.lane]; }
};

template <class T>
using Memory = MendMemory<T, wide::Stage, kTileThreads / 32, kIsComplex<T> ? 48 : 64>;

template <class T>
__global__ void __launch_bounds__(kTileThreads, 1)
    split_mend(const __grid_constant__ SplitGemm<T> split) {
    extern __shared__ __align__(1024) char shared_bytes[];
    auto &memory = *reinterpret_cast<Memory<T> *>(shared_bytes);
    if (!repair_and_list(split, memory)) return;
    __syncthreads();
    compute_wide_tiles(split, memory, threadIdx.x / kWarpgroupThreads,
                       [&](SplitSums &sums, const Work &work, Carry &carry) {
                           accumulate_wide(sums, split, work, carry, memory.wide.ring);
                       });
    __syncthreads();
    if (memory.has_failures) compute_plain_tiles(split, memory);
}

template <class T>
Fallbacks launch(const KernelCall &call) {
    static_assert(sizeof(Memory<T>) <= kMostSharedBytes);
    const SplitGemm<T> split = lay_out_split<T>(call);
    const pack::Grid grid = pack::grid_for<OneBlock>(call, split);
    Launch{call.stream, pack::blocks_for(split, grid),
           pack::kThreads}(kFromAmpere<pack::split_pack<T, OneBlock>>, split, grid);
    launch_main_loop<SplitRecipe<T>>(call, split, split.gemm.pieces.count());
    Launch{call.stream, call.choice.gpu->multiprocessors, kTileThreads,
           sizeof(Memory<T>)}(kFromAmpere<split_mend<T>, sizeof(Memory<T>)>, split);
    return split.fallbacks;
}

} // namespace

Fallbacks launch_split(const KernelCall &call) {
    return is_complex(call.choice.type) ? launch<ComplexFloat>(call) : launch<float>(call);
}

} // namespace blasgpu::cuda::sm80
