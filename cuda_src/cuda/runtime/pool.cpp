// CUDA's own pool does the work. Ahead of it stand a few spare small blocks, which save a brief
// call on the default stream its two visits to the driver.
#include "cuda/runtime/pool.hpp"

#include <array>
#include <map>
#include <mutex>
#include <vector>

#include "base/arithmetic.hpp"
#include "cuda/runtime/capture.hpp"
#include "cuda/runtime/devices.hpp"

namespace blasgpu::cuda {
namespace {

// Small blocks have a power of two for their size, so all spares together stay under 32 MB.
constexpr int kLeastBits = 9, kMostSmallBits = 20;
constexpr size_t kSparesOfEachSize = 16;

bool is_small(size_t bytes) { return bytes <= size_t(1) << kMostSmallBits; }

size_t rounded(size_t bytes) {
    return is_small(bytes) ? size_t(1) << std::max(ceil_log2(bytes), kLeastBits) : bytes;
}

struct Pool {
    cudaMemPool_t handle = nullptr; // NULL where the GPU has no pools
    std::array<std::vector<void *>, kMostSmallBits + 1> spares;

    // So that freeing a block needs no memory.
    Pool() {
        for (auto &of_one_size : spares) of_one_size.reserve(kSparesOfEachSize);
    }
};

struct Pools {
    std::mutex mutex;
    std::map<int, Pool> of_device;
};

// Never destroyed: a garbage collector may free arrays after static destructors have run.
Pools &pools() {
    static Pools *instance = new Pools;
    return *instance;
}

cudaMemPool_t create_pool(int device) {
    int is_supported = 0;
    check(cudaDeviceGetAttribute(&is_supported, cudaDevAttrMemoryPoolsSupported, device),
          "asking for memory pools");
    if (!is_supported) return nullptr;
    cudaMemPoolProps wanted{};
    wanted.allocType = cudaMemAllocationTypePinned;
    wanted.location = {cudaMemLocationTypeDevice, device};
    const cudaMemPool_t pool = create("creating a memory pool", cudaMemPoolCreate, &wanted);
    // Else every wait would unmap the free memory, and the next step of a loop map it again.
    uint64_t keep_all = UINT64_MAX;
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all),
          "creating a memory pool");
    return pool;
}

cudaMemPool_t handle_of(int device, bool creates) {
    const std::lock_guard lock(pools().mutex);
    auto &all = pools().of_device;
    if (!creates && !all.count(device)) return nullptr;
    Pool &pool = all[device];
    if (!pool.handle && creates) pool.handle = create_pool(device);
    return pool.handle;
}

size_t count_of(int device, cudaMemPoolAttr attribute) {
    uint64_t bytes = 0;
    if (const cudaMemPool_t pool = handle_of(device, /*creates=*/false))
        check(cudaMemPoolGetAttribute(pool, attribute, &bytes), "asking for the pool's size");
    return bytes;
}

void *take_spare(int device, size_t bytes) {
    const std::lock_guard lock(pools().mutex);
    const auto pool = pools().of_device.find(device);
    if (pool == pools().of_device.end()) return nullptr;
    std::vector<void *> &spares = pool->second.spares[floor_log2(bytes)];
    if (spares.empty()) return nullptr;
    void *pointer = spares.back();
    spares.pop_back();
    return pointer;
}

bool keep_spare(const Block &block) {
    const std::lock_guard lock(pools().mutex);
    std::vector<void *> &spares =
        pools().of_device.at(block.device).spares[floor_log2(block.bytes)];
    if (spares.size() == spares.capacity()) return false;
    spares.push_back(block.pointer);
    return true;
}

Block allocate_from_driver(int device, cudaStream_t stream, size_t bytes) {
    const DeviceScope scope(device);
    const BesideCapture beside;
    const cudaMemPool_t pool = handle_of(device, /*creates=*/true);
    // A pool would map all that the GPU has before it gave up.
    if (!pool || bytes > properties(device).memory_bytes) return allocate_block(device, bytes);
    void *pointer = nullptr;
    const cudaError_t result = cudaMallocFromPoolAsync(&pointer, bytes, pool, stream);
    // Near a full GPU, the pool's large pages may not fit where the block itself does.
    if (result == cudaErrorMemoryAllocation) return allocate_block(device, bytes);
    check(result, "allocating memory");
    return {device, pointer, bytes, true};
}

} // namespace

size_t free_bytes(int device) {
    const DeviceScope scope(device);
    size_t free = 0, total = 0;
    check(cudaMemGetInfo(&free, &total), "asking for free memory");
    return free;
}

void *allocate(int device, size_t bytes) {
    const DeviceScope scope(device);
    void *pointer = nullptr;
    cudaError_t result = cudaMalloc(&pointer, bytes);
    if (result == cudaErrorMemoryAllocation && trim_pool(device))
        result = cudaMalloc(&pointer, bytes);
    if (result == cudaErrorMemoryAllocation)
        fail(BLASGPU_ERROR_OUT_OF_MEMORY, "out of memory on GPU ", device, " for ", bytes,
             " bytes");
    check(result, "allocating memory");
    return pointer;
}

Block allocate_block(int device, size_t bytes) {
    const DeviceScope scope(device);
    return {device, allocate(device, bytes), bytes, false, nullptr, Home::current()};
}

Block allocate_in_order(int device, void *stream, size_t bytes) {
    bytes = rounded(bytes);
    if (Capture *capture = Capture::of(static_cast<cudaStream_t>(stream)))
        return capture->allocate(device, bytes);
    Capture::forget_destroyed_graphs();
    if (void *spare = !stream && is_small(bytes) ? take_spare(device, bytes) : nullptr)
        return {device, spare, bytes, true};
    return allocate_from_driver(device, static_cast<cudaStream_t>(stream), bytes);
}

void deallocate_in_order(Block block, void *stream) {
    if (block.home.is_lost()) return;
    if (Capture *capture = Capture::of(static_cast<cudaStream_t>(stream)))
        return capture->deallocate(std::move(block));
    if (!block.is_pooled) return deallocate(std::move(block));
    if (!stream && is_small(block.bytes) && keep_spare(block)) return;
    const DeviceScope scope(block.device);
    const BesideCapture beside;
    check(cudaFreeAsync(block.pointer, static_cast<cudaStream_t>(stream)), "freeing memory");
}

void deallocate(int device, void *pointer) noexcept { Capture::free_when_unused(device, pointer); }

void deallocate(Block block) noexcept {
    if (!block.owner && !block.home.is_lost()) deallocate(block.device, block.pointer);
}

bool trim_pool(int device) noexcept try {
    if (Capture::is_any_in_progress()) return false;
    const bool graphs_had_some = Capture::forget_destroyed_graphs();
    const cudaMemPool_t pool = handle_of(device, /*creates=*/false);
    if (!pool) return graphs_had_some;
    const size_t before = pool_bytes(device);
    const DeviceScope scope(device);
    for (int bits = kLeastBits; bits <= kMostSmallBits; ++bits)
        while (void *spare = take_spare(device, size_t(1) << bits)) cudaFreeAsync(spare, nullptr);
    cudaDeviceSynchronize(); // the pool counts a block as used until its stream has come that far
    cudaMemPoolTrimTo(pool, 0);
    return graphs_had_some || pool_bytes(device) < before;
} catch (const std::exception &) {
    return false; // a broken GPU will show in the next call to it
}

void trim_pools() {
    Capture::forget_destroyed_graphs();
    std::unique_lock lock(pools().mutex);
    std::vector<int> devices;
    for (const auto &entry : pools().of_device) devices.push_back(entry.first);
    lock.unlock();
    for (const int device : devices) trim_pool(device);
}

size_t pool_bytes(int device) { return count_of(device, cudaMemPoolAttrReservedMemCurrent); }

void require_ample_room(int device, void *stream, size_t bytes) {
    const BesideCapture beside;
    size_t spare;
    if (const Capture *capture = Capture::of(static_cast<cudaStream_t>(stream))) {
        spare = capture->has_spare(device, round_up(bytes, 256)) ? bytes : 0;
    } else {
        const size_t used = count_of(device, cudaMemPoolAttrUsedMemCurrent);
        spare = std::max(pool_bytes(device), used) - used;
    }
    if (spare < bytes && free_bytes(device) < bytes - spare + properties(device).memory_bytes / 16)
        fail(BLASGPU_ERROR_OUT_OF_MEMORY, "a workspace of ", bytes,
             " bytes would leave too little memory on GPU ", device);
}

} // namespace blasgpu::cuda
