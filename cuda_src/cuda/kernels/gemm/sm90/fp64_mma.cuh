// GEMM on Hopper's FP64 tensor cores, which round as plain multiply-adds do.
//
// They are as fast as the FP32 units and need far fewer instructions, so they serve single
// precision too, where the split kernel would not pay. Its values are widened as they are read.
//
// Each block stays on its multiprocessor and takes piece after piece. A producer warpgroup keeps a
// ring of steps filled, and each consumer warp multiplies a patch of the tile.
#pragma once

#include "cuda/kernels/gemm/fp64/tile.cuh"
#include "cuda/kernels/gemm/sm90/fp64_producer.cuh"
#include "cuda/kernels/gemm/sm90/ring.cuh"

namespace blasgpu::cuda::sm90::fp64 {

using namespace cuda::fp64;

// Tensor maps take time to make and to fetch, which only large tiles repay.
template <class T, int Rows, int Cols, int Step, int PatchRows, int PatchCols, int Slices,
          int Stages, int Blocks, int MmaDepth = 8, bool ThreeProducts = false,
          class Base = Tile<T, Rows, Cols, Step, PatchRows, PatchCols, Slices, Blocks, MmaDepth,
                            ThreeProducts, sizeof(PartOf<T>) == 8 && Blocks == 1>>
struct Tiling : Base {
    using Base::kConsumers, Base::kSuitsTma;
    static constexpr int kThreads = kConsumers + kWarpgroupThreads;

    // The consumers take the registers that the producers do not need.
    static constexpr int kLaunchRegisters = 65536 / (Blocks * kThreads) / 8 * 8;
    static constexpr int kProducerRegisters = 40;
    static constexpr int kConsumerRegisters =
        std::min(232, (kLaunchRegisters * kThreads - kProducerRegisters * kWarpgroupThreads) /
                          kConsumers / 8 * 8);

    // For the INT8 product. The small tiles are spared its test.
    static constexpr bool kMayStandIn = kSuitsTma && Rows == Cols && Step == 16 && !ThreeProducts;
    // A fence at each of a small tile's short steps costs 1%. A large one misses the depth more.
    static constexpr int kStagesPerFence = kSuitsTma && Rows * Cols <= 64 * 64 ? 2 : 1;

    using Ring = sm90::Ring<typename Base::Stage, Stages>;

    struct SharedMemory {
        typename Ring::Memory ring;
        typename Base::Finished finished;
    };
    static_assert(Blocks * (sizeof(SharedMemory) + 1024) <= 228 * 1024);
};

template <class I, bool AKMajor, bool BKMajor>
__device__ void accumulate(Patch<I> &patch, typename I::Ring &ring, int k_left) {
    ring.await_filled();
    patch.template read_factors<AKMajor, BKMajor>(ring.stage());
#pragma unroll 1
    do {
        k_left -= I::kStep;
        // Asking a barrier takes a while, so that starts ahead of need.
        const bool next_is_filled = ring.next_is_filled();
#pragma unroll
        for (int k = I::kMmaDepth; k <= I::kSliceDepth; k += I::kMmaDepth) {
            // Factors are read one product ahead, so the last of a step looks into the next stage.
            // After a piece's last step that is the next piece's, or else one that the producer
            // hands over as it is. Those factors are never used.
            if (k == I::kSliceDepth) {
                ring.template leave_stage<I::kSuitsTma, I::kStagesPerFence>();
                if (!next_is_filled) ring.await_filled();
            }
            patch.template multiply_and_read<AKMajor, BKMajor>(ring.stage(), k % I::kSliceDepth);
        }
    } while (k_left > 0);
}

// A warp with nothing to multiply saves the power, which is what limits a large product.
template <class I>
__device__ void pass_stages(typename I::Ring &ring, int k_left) {
    for (; k_left > 0; k_left -= I::kStep) {
        ring.await_filled();
        // The group may hold a stage that it did read.
        ring.template leave_stage<(I::kStagesPerFence > 1), I::kStagesPerFence>();
    }
}

// In a longer product, C would have left the cache again before it is needed.
constexpr int kMostDepthToPrefetch = 1024;

// A block that has its multiprocessor to itself has nothing to do while it waits for C.
template <class I, class T>
__device__ void prefetch_c(const Target<T> &tile) {
    constexpr int line = 128 / sizeof(T), lines_down = ceil_div(I::kRows, line);
#pragma unroll
    for (int i = threadIdx.x; i < lines_down * I::kCols; i += I::kConsumers)
        if (const auto place = tile.place(i % lines_down * line, i / lines_down); place.exists)
            asm volatile("prefetch.global.L2 [%0];" ::"l"(tile.c + place.in_c));
}

template <class I, class T>
__device__ void consume(const DeviceGemm<T> &gemm, typename I::Ring ring,
                        typename I::Finished &finished) {
    wait_for_previous_kernel();
    let_next_kernel_start();
    for (unsigned i = blockIdx.x; i < gemm.pieces.count(); i += gridDim.x) {
        if (I::kMayStandIn && gemm.pieces.is_dropped(i)) continue;
        const Piece piece = gemm.pieces[i];
        if (I::kBlocksPerMultiprocessor == 1 && gemm.c.data && piece.partial == Piece::kWhole &&
            piece.depth <= kMostDepthToPrefetch)
            with_target(gemm, piece, [](const Target<T> &tile) { prefetch_c<I>(tile); });
        Patch<I> patch(gemm);
        if (patch.lies_outside(gemm, piece))
            pass_stages<I>(ring, piece.depth);
        else
            gemm.with_layouts([&](auto a_k_major, auto b_k_major) {
                accumulate<I, a_k_major.value, b_k_major.value>(patch, ring, piece.depth);
            });
        with_target(gemm, piece, [&](const Target<T> &tile) { write_tile(patch, finished, tile); });
    }
}

template <class I>
__global__ void __launch_bounds__(I::kThreads, I::kBlocksPerMultiprocessor)
    gemm_fp64_mma(const __grid_constant__ DeviceGemm<typename I::Element> gemm,
                  const __grid_constant__ MapsOf<I> maps) {
    extern __shared__ __align__(1024) char shared_bytes[];
    auto &shared = *reinterpret_cast<typename I::SharedMemory *>(shared_bytes);
    if (threadIdx.x == 0) shared.ring.init(maps.exist ? 1 : kWarpgroupThreads, I::kConsumers);
    __syncthreads();

    const typename I::Ring ring(shared.ring);
    if (warpgroup_index() == I::kConsumers / kWarpgroupThreads) {
        shrink_registers_to<I::kProducerRegisters>();
        if (!maps.exist) produce_by_copies<I>(gemm, ring);
        if constexpr (I::kSuitsTma) {
            if (maps.exist && threadIdx.x == I::kConsumers) produce_by_tma<I>(gemm, maps, ring);
        }
    } else {
        grow_registers_to<I::kConsumerRegisters>();
        consume<I>(gemm, ring, shared.finished);
    }
}

} // namespace blasgpu::cuda::sm90::fp64
