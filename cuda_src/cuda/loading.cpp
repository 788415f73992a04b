#include "cuda/loading.hpp"

#include <map>
#include <mutex>
#include <optional>

#include "cuda/kernels/enlisted.hpp"
#include "cuda/runtime/calls.hpp"
#include "cuda/runtime/capture.hpp"
#include "cuda/runtime/devices.hpp"
#include "cuda/runtime/pool.hpp"

namespace blasgpu::cuda {

void load_kernels(int device) {
    using Id = std::optional<unsigned long long>;
    const Id id = current_context_id();
    thread_local Id latest; // spares a brief call the lock
    if (latest == id) return;
    static std::mutex mutex;
    static auto &loaded = *new std::map<int, Id>; // outlives threads that run at exit
    const std::lock_guard lock(mutex);
    if (loaded[device] == id) return void(latest = id);

    // A failed allocation does no lasting harm, so it tests for room first.
    constexpr size_t ample_room = 24 << 20; // half as much again as their code
    const BesideCapture beside;
    cudaFree(allocate(device, ample_room));

    for (const auto &[kernel, most_shared_bytes, needs] : enlisted_kernels()) {
        if (needs == Needs::kHopper && !properties(device).is_hopper()) continue;
        if (needs == Needs::kAmpere && !properties(device).has_mma()) continue;
        cudaFuncAttributes fixed;
        check(cudaFuncGetAttributes(&fixed, kernel), "loading a kernel");
        const auto allow = [&, kernel = kernel](cudaFuncAttribute attribute, int value) {
            check(cudaFuncSetAttribute(kernel, attribute, value), "preparing a kernel");
        };
        const int room = properties(device).shared_bytes - int(fixed.sharedSizeBytes);
        if (most_shared_bytes > 0)
            allow(cudaFuncAttributeMaxDynamicSharedMemorySize, std::min(most_shared_bytes, room));
        if (needs == Needs::kHopper) allow(cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
    }
    latest = loaded[device] = id;
}

} // namespace blasgpu::cuda
