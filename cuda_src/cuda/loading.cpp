#include "cuda/loading.hpp"

#include <map>
#include <mutex>

#include "cuda/families/kernel_table.hpp"
#include "cuda/kernels/blas/combine.hpp"
#include "cuda/kernels/blas/mirror.hpp"
#include "cuda/kernels/enlisted.hpp"
#include "cuda/kernels/gemm/launchers.hpp"
#include "cuda/runtime/calls.hpp"
#include "cuda/runtime/capture.hpp"
#include "cuda/runtime/devices.hpp"
#include "cuda/runtime/pool.hpp"

namespace blasgpu::cuda {

void load_kernels(int device) {
    const Home home = Home::current();
    thread_local Home latest; // spares a brief call the lock
    if (latest == home) return;
    static std::mutex mutex;
    static auto &loaded = *new std::map<int, Home>; // outlives threads that run at exit
    const std::lock_guard lock(mutex);
    if (loaded[device] == home) return void(latest = home);

    // A failed allocation does no lasting harm, so it tests for room first.
    constexpr size_t ample_room = 16 << 20;
    const BesideCapture beside;
    cudaFree(allocate(device, ample_room));

    load_combine();
    load_list_tiles();
    load_sum_parts();
    load_mirror();
    for (const void *kernel : enlisted_kernels()) {
        cudaFuncAttributes unused;
        check(cudaFuncGetAttributes(&unused, kernel), "loading a kernel");
    }
    load_families(properties(device));
    latest = loaded[device] = home;
}

} // namespace blasgpu::cuda
