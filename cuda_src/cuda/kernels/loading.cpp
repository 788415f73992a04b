#include "cuda/kernels/loading.hpp"

#include <mutex>
#include <set>

#include "cuda/devices.hpp"
#include "cuda/kernels/combine.hpp"
#include "cuda/kernels/gemm_fma.hpp"
#include "cuda/kernels/sm90/gemm_split.hpp"

namespace blasgpu::cuda {

void load_kernels(int device) {
    static std::mutex mutex;
    static auto &loaded = *new std::set<int>; // outlives threads that run at exit
    const std::lock_guard lock(mutex);
    if (loaded.count(device)) return;

    // A failed allocation does no lasting harm, so it tests for room first.
    constexpr size_t ample_room = 16 << 20;
    deallocate(device, allocate(device, ample_room));

    load_combine();
    load_gemm_fma();
    if (properties(device).is_hopper()) sm90::load_gemm_split();
    loaded.insert(device);
}

} // namespace blasgpu::cuda
