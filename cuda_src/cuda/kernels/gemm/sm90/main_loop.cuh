// The main loop of every kernel that uses wgmma: FP16, BF16, TF32, split precision and INT8.
//
// Each block stays on its multiprocessor and takes piece after piece. One producer thread keeps a
// ring of k-blocks filled through TMA, and two consumer warpgroups multiply 64 lines of A each. The
// blocks of a cluster work one above the other, and so share every read of B.
//
// A `Recipe` says what is in a stage of the ring, and what to do with it:
//   Problem                            the kernel's argument, for which there is a `pieces_of`
//   kClusterBlocks, kStages, kDepth    kDepth is the k of a stage
//   Ring, Scratch                      the latter is each consumer's own shared memory
//   is_passed_over(problem, scratch)   by all threads: whether the next kernel does it all instead
//   load(problem, work, k_block, stage, filled)
//   compute(problem, work, ring, scratch, group)
#pragma once

#include "cuda/kernels/gemm/sm90/ring.cuh"
#include "cuda/kernels/gemm/sm90/warpgroup.cuh"
#include "cuda/kernels/launch.cuh"

namespace blasgpu::cuda::sm90 {

template <class Recipe>
struct MainLoopMemory {
    typename Recipe::Ring::Memory ring;
    typename Recipe::Scratch scratch[kConsumerGroups];
};

template <class Recipe>
__device__ void produce(const typename Recipe::Problem &problem, typename Recipe::Ring ring) {
    for_each_work<Recipe>(problem, [&](const Work &work) {
#pragma unroll 1
        for (int block = 0; block < work.k_blocks; ++block, ring.advance()) {
            ring.await_drained();
            ring.filled().arrive_expecting(sizeof(ring.stage()));
            Recipe::load(problem, work, work.first_k_block + block, ring.stage(), ring.filled());
        }
    });
    // The block must outlive the last arrivals from the rest of the cluster.
    for (int i = 0; i < Recipe::kStages; ++i, ring.advance()) ring.await_drained();
}

// For a recipe with one set of sums, and lines of `StageBytes`. `start(stage, step, adds)` starts a
// wgmma. The last stage is still to be handed back.
template <int StageBytes, class Sums, class Ring, class Start>
__device__ void accumulate(Sums &sums, const Work &work, Ring &ring, Start start) {
    int block = 0;
    do {
        ring.await_filled();
        const auto &stage = ring.stage();
        wgmma_begin();
#pragma unroll
        for (int step = 0; step < StageBytes / kWgmmaDepthBytes; ++step)
            start(stage, step, block > 0 || step > 0);
        wgmma_commit();
        wgmma_wait<1>();
        if (block > 0) ring.hand_back_previous_stage();
        ring.advance();
    } while (++block < work.k_blocks);
    wgmma_wait<0>();
    pin(sums);
}

constexpr int kMainLoopThreads = (kConsumerGroups + 1) * kWarpgroupThreads;
// A consumer holds up to 192 sums, and takes what the producer does not need.
constexpr int kProducerRegisters = 40, kConsumerRegisters = 232;
static_assert((kProducerRegisters + kConsumerGroups * kConsumerRegisters) * kWarpgroupThreads <=
              65536);

template <class Recipe>
__global__ void __launch_bounds__(kMainLoopThreads, 1)
    main_loop(const __grid_constant__ typename Recipe::Problem problem) {
    static_assert(sizeof(MainLoopMemory<Recipe>) <= 227 * 1024);
    extern __shared__ __align__(1024) char ring_bytes[];
    auto &memory = *reinterpret_cast<MainLoopMemory<Recipe> *>(ring_bytes);
    if (threadIdx.x == 0) memory.ring.init(1, 4 * kConsumerGroups);
    cluster_sync();
    wait_for_previous_kernel();
    let_next_kernel_start();
    if (Recipe::is_passed_over(problem, memory.scratch)) return;

    const int group = warpgroup_index();
    typename Recipe::Ring ring(memory.ring);
    // In this order, the compiler puts the producer's code first. At the far end of a long kernel,
    // it cost a brief product up to 3%.
    if (group < kConsumerGroups) {
        grow_registers_to<kConsumerRegisters>();
        for_each_work<Recipe>(problem, [&](const Work &work) {
            Recipe::compute(problem, work, ring, memory.scratch[group], group);
        });
        box_stores_wait<0>();
    } else {
        shrink_registers_to<kProducerRegisters>();
        if (threadIdx.x % kWarpgroupThreads == 0) produce<Recipe>(problem, ring);
    }
}

template <class Recipe>
void launch_main_loop(const KernelCall &call, const typename Recipe::Problem &problem,
                      int64_t most_pieces) {
    constexpr int blocks = Recipe::kClusterBlocks, shared_bytes = sizeof(MainLoopMemory<Recipe>);
    const int64_t clusters =
        std::min<int64_t>(most_pieces, call.choice.gpu->multiprocessors / blocks);
    Launch::following(call, clusters * blocks, kMainLoopThreads, shared_bytes,
                      blocks)(kOnHopper<main_loop<Recipe>, shared_bytes>, problem);
}

} // namespace blasgpu::cuda::sm90
