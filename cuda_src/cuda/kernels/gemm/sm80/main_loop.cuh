// The main loop of every kernel that uses mma.sync. It needs nothing beyond compute capability 8.0.
//
// Each block stays on its multiprocessor and takes piece after piece. All of its threads copy steps
// of k into a ring of stages, some steps ahead of the one that they multiply.
//
// A `Recipe` has:
//   Problem                            the kernel's argument, for which there is a `pieces_of`
//   Memory                             its shared memory
//   kThreads, kBlocksPerMultiprocessor
//   kClusterBlocks, kDepth             as `for_each_work` takes them
//   is_passed_over(problem, memory)    whether the next kernel does it all instead
//   compute(problem, work, memory)     which calls `for_each_step`
#pragma once

#include "cuda/kernels/gemm/work.cuh"
#include "cuda/kernels/launch.cuh"

namespace blasgpu::cuda::sm80 {

// What a block can have on a GeForce.
constexpr int kMostSharedBytes = 99 * 1024;

struct AsItLands {
    template <class Stage>
    __device__ void operator()(Stage &) const {}
};

// The first steps may have a copy with no branch, which the compiler can weave into the products.
template <class Copy>
struct QuickSteps {
    int count;
    Copy copy; // of the next step into a stage
};
struct NoQuickSteps {};

// `copy(step, stage)` starts a thread's copies, and gets the steps in their order. `settle(stage)`
// may rearrange them once they have landed. `multiply(step, stage, refill)` calls `refill` once,
// where that delays it least. The stages are free again when this returns.
template <class Stage, int Stages, class Copy, class Multiply, class Settle = AsItLands,
          class Quick = NoQuickSteps>
__device__ void for_each_step(int steps, Stage (&stages)[Stages], Copy copy, Multiply multiply,
                              Settle settle = {}, Quick quick = {}) {
    constexpr bool has_quick_steps = !std::is_same_v<Quick, NoQuickSteps>;
    const auto start = [&](int step, Stage &stage) {
        if (step < steps) copy(step, stage);
    };
#pragma unroll 1
    for (int step = 0; step < Stages - 1; ++step) {
        if constexpr (has_quick_steps)
            step < quick.count ? quick.copy(stages[step]) : start(step, stages[step]);
        else
            start(step, stages[step]);
        async_copies_commit();
    }
    int step = 0, place = 0, drained = Stages - 1;
    const auto go_on_until = [&](int end, auto start_ahead) {
#pragma unroll 1
        for (; step < end; ++step) {
            async_groups_wait<Stages - 2>();
            settle(stages[place]);
            __syncthreads();
            multiply(step, stages[place],
                     [&] { start_ahead(stages[drained]), async_copies_commit(); });
            drained = place, place = place == Stages - 1 ? 0 : place + 1;
        }
    };
    if constexpr (has_quick_steps) go_on_until(quick.count - (Stages - 1), quick.copy);
    go_on_until(steps, [&](Stage &stage) { start(step + Stages - 1, stage); });
    __syncthreads();
}

struct UsualRecipe {
    static constexpr int kClusterBlocks = 1;

    template <class Problem, class Memory>
    __device__ static bool is_passed_over(const Problem &, Memory &) {
        return false;
    }
};

template <class Recipe>
__global__ void __launch_bounds__(Recipe::kThreads, Recipe::kBlocksPerMultiprocessor)
    main_loop(const __grid_constant__ typename Recipe::Problem problem) {
    extern __shared__ __align__(1024) char ring_bytes[];
    auto &memory = *reinterpret_cast<typename Recipe::Memory *>(ring_bytes);
    if (Recipe::is_passed_over(problem, memory)) return;
    for_each_work<Recipe>(problem,
                          [&](const Work &work) { Recipe::compute(problem, work, memory); });
}

// It never starts early, since its code cannot wait for the kernel before it.
template <class Recipe>
void launch_main_loop(const KernelCall &call, const typename Recipe::Problem &problem,
                      int64_t most_pieces) {
    constexpr int blocks = Recipe::kClusterBlocks, shared_bytes = sizeof(typename Recipe::Memory);
    static_assert(shared_bytes <= kMostSharedBytes);
    const DeviceProperties &gpu = *call.choice.gpu;
    // Each block costs a kilobyte beside its own.
    const int resident = std::clamp((gpu.shared_bytes + 1024) / (shared_bytes + 1024), 1,
                                    Recipe::kBlocksPerMultiprocessor);
    const int64_t clusters =
        std::min<int64_t>(most_pieces, std::max(1, gpu.multiprocessors * resident / blocks));
    Launch{call.stream, clusters * blocks, Recipe::kThreads,
           shared_bytes}(kFromAmpere<main_loop<Recipe>, shared_bytes>, problem);
}

} // namespace blasgpu::cuda::sm80
