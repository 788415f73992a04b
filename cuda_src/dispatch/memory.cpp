#include "dispatch/memory.hpp"

#include <cstdlib>
#include <map>
#include <mutex>

#include "base/arithmetic.hpp"
#include "base/error.hpp"
#include "base/matrix.hpp"
#include "cuda/backend.hpp"
#include "cuda/runtime/devices.hpp"
#include "cuda/runtime/pinned.hpp"
#include "cuda/runtime/pool.hpp"
#include "os/pages.hpp"
#include "os/threads.hpp"

namespace blasgpu {
namespace {

struct Allocation {
    size_t bytes; // as the caller asked
    cuda::Block block;
    int pinned_for = kHost;
};

// Finding that out takes the loader's lock, so the first argument of a call does it for the rest.
thread_local bool driver_is_absent;

struct Registry;
Registry &registry();

struct Registry {
    // A child must not inherit the lock from a thread that it lacks.
    Registry() {
        const auto unlock = [] { registry().mutex.unlock(); };
        os::call_around_forks([] { registry().mutex.lock(); }, unlock, unlock);
    }

    std::mutex mutex;
    std::map<uintptr_t, Allocation> live;
};

// Never destroyed: a garbage collector may free arrays after static destructors have run.
Registry &registry() {
    static Registry *instance = new Registry;
    return *instance;
}

void *allocate_on_host(size_t bytes) {
    constexpr size_t alignment = 256; // as on the device
    void *pointer = bytes > PTRDIFF_MAX - alignment
                        ? nullptr
                        : std::aligned_alloc(alignment, round_up(bytes, alignment));
    if (!pointer) fail(BLASGPU_ERROR_OUT_OF_MEMORY, "out of host memory for ", bytes, " bytes");
    // Faulting in small pages takes several times as long as most operators.
    const auto start = reinterpret_cast<uintptr_t>(pointer);
    if (bytes >= 2 * os::kHugePageBytes) os::prefer_huge_pages({start, start + bytes});
    return pointer;
}

int locate_in_registry(const void *pointer) {
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    const std::lock_guard lock(registry().mutex);
    auto entry = registry().live.upper_bound(address);
    if (entry == registry().live.begin()) return kHost;
    --entry;
    return address - entry->first < entry->second.bytes ? entry->second.block.device : kHost;
}

Allocation withdraw(void *pointer) {
    const std::lock_guard lock(registry().mutex);
    auto entry = registry().live.extract(reinterpret_cast<uintptr_t>(pointer));
    if (!entry)
        reject("pointer is ", pointer,
               ", but must come from blasgpu_malloc, blasgpu_malloc_async or "
               "blasgpu_malloc_pinned, and not be freed yet");
    return std::move(entry.mapped());
}

void release(Allocation allocation) {
    void *pointer = allocation.block.pointer;
    if (allocation.block.device != kHost) {
        cuda::deallocate(std::move(allocation.block));
    } else if (allocation.pinned_for != kHost) {
        cuda::unpin(allocation.pinned_for, pointer);
        os::unmap_pages(pointer, allocation.bytes);
    } else {
        std::free(pointer);
    }
}

// Releases the memory if it fails.
void *enter(const Allocation &allocation) try {
    const std::lock_guard lock(registry().mutex);
    registry().live[reinterpret_cast<uintptr_t>(allocation.block.pointer)] = allocation;
    return allocation.block.pointer;
} catch (...) {
    release(allocation);
    throw;
}

} // namespace

void *allocate(int device, size_t bytes) {
    if (device == kHost) return enter({bytes, {kHost, allocate_on_host(bytes), bytes}});
    return enter({bytes, cuda::allocate_block(device, bytes)});
}

void *allocate_in_order(cuda::Backend &gpu, int device, size_t bytes) {
    if (device == kHost) return allocate(kHost, bytes);
    return enter({bytes, cuda::allocate_in_order(device, gpu.stream(device), bytes)});
}

// Our own pages rather than CUDA's, so that they can be huge, and outlast CUDA in a forked child.
void *allocate_pinned(int device, size_t bytes) {
    if (device == kHost) return allocate(kHost, bytes);
    // Pinning touches every page, so a size that cannot fit would have the process killed.
    if (const size_t available = os::available_memory(); bytes > available)
        fail(BLASGPU_ERROR_OUT_OF_MEMORY, "out of host memory: ", bytes,
             " bytes cannot be pinned, with ", available, " available");
    void *pointer = os::map_pages(bytes);
    try {
        cuda::pin(device, pointer, bytes);
    } catch (...) {
        os::unmap_pages(pointer, bytes);
        throw;
    }
    return enter({bytes, {kHost, pointer, bytes}, device});
}

void deallocate(void *pointer) { release(withdraw(pointer)); }

void deallocate_in_order(cuda::Backend *gpu, void *pointer) {
    Allocation allocation = withdraw(pointer);
    const int device = allocation.block.device;
    if (device == kHost || !gpu || cuda::lost_by_fork()) return release(std::move(allocation));
    cuda::deallocate_in_order(std::move(allocation.block), gpu->stream(device));
}

size_t allocated_bytes(int device) {
    const std::lock_guard lock(registry().mutex);
    size_t bytes = 0;
    for (const auto &[address, allocation] : registry().live)
        if (allocation.block.device == device) bytes += allocation.bytes;
    return bytes;
}

void begin_locating() { driver_is_absent = false; }

int locate(const void *pointer) {
    if (driver_is_absent) return kHost;
    // A forked child cannot ask CUDA, yet must not take its parent's device arrays for host ones.
    if (cuda::lost_by_fork()) return locate_in_registry(pointer);
    const std::optional<int> device = cuda::device_of(pointer);
    if (!device) driver_is_absent = true;
    return device.value_or(kHost);
}

} // namespace blasgpu
