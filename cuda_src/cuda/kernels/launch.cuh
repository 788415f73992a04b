#pragma once

#include "cuda/kernels/enlisted.hpp"
#include "cuda/kernels/kernel_call.hpp"
#include "cuda/kernels/numbers.cuh"
#include "cuda/runtime/calls.hpp"
#include "cuda/runtime/launching.hpp"

// Lets a kernel refer to a parameter without copying it, which Pascal cannot.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define BLASGPU_GRID_CONSTANT
#else
#define BLASGPU_GRID_CONSTANT __grid_constant__
#endif

namespace blasgpu::cuda {

// The instances of a family. Each has an Element, kRows, kCols and kStep, by which a row
// of the kernel table names it.
template <class... Instance>
struct Instances {
    template <class Body>
    static void with_chosen(const KernelChoice &choice, Body body) {
        if (!((is<Instance>(choice) && (body(Instance{}), true)) || ...))
            fail(BLASGPU_ERROR_INTERNAL, "the kernel \"", choice.kernel->name, "\" was not built");
    }

private:
    template <class I>
    static bool is(const KernelChoice &choice) {
        const Kernel &kernel = *choice.kernel;
        return kernel.rows == I::kRows && kernel.cols == I::kCols && kernel.step == I::kStep &&
               is_type<typename I::Element>(choice.type);
    }
};

struct Launch {
    cudaStream_t stream;
    int64_t blocks;
    int threads;
    int shared_bytes = 0;
    // These two need Hopper.
    int cluster_blocks = 1;
    bool starts_early = false;   // the kernel must then call wait_for_previous_kernel()
    bool is_cooperative = false; // its blocks all run at once, and may wait for each other

    // For a kernel that calls wait_for_previous_kernel().
    static Launch following(const KernelCall &call, int64_t blocks, int threads,
                            int shared_bytes = 0, int cluster_blocks = 1) {
        return {call.stream,  blocks,         threads,
                shared_bytes, cluster_blocks, call.choice.gpu->is_hopper()};
    }

    template <class... Parameters>
    void operator()(void (*kernel)(Parameters...), const Parameters &...arguments) const {
        if (blocks > INT32_MAX)
            fail(BLASGPU_ERROR_NOT_SUPPORTED, "the result is too large for one kernel launch");
        CUlaunchAttribute attributes[3] = {};
        const unsigned grid = blocks, block = threads, bytes = shared_bytes, team = cluster_blocks;
        CUlaunchConfig config{grid, 1, 1, block, 1, 1, bytes, stream, attributes, 0};
        const auto added = [&](CUlaunchAttributeID id) -> CUlaunchAttributeValue & {
            attributes[config.numAttrs].id = id;
            return attributes[config.numAttrs++].value;
        };
        if (team > 1) added(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION).clusterDim = {team, 1, 1};
        if (starts_early)
            added(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION)
                .programmaticStreamSerializationAllowed = 1;
        if (is_cooperative) added(CU_LAUNCH_ATTRIBUTE_COOPERATIVE).cooperative = 1;
        void *addresses[] = {const_cast<Parameters *>(&arguments)...};
        launch_kernel(reinterpret_cast<const void *>(kernel), config, addresses);
    }
};

// Returns once the stream's previous kernel has finished and its writes are visible.
__device__ inline void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// Lets a kernel that starts early take free multiprocessors from here on, which hides its launch.
__device__ inline void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

} // namespace blasgpu::cuda
