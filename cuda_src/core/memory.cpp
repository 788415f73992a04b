#include "core/memory.hpp"

#include <cstdlib>
#include <map>
#include <mutex>

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/matrix.hpp"
#include "cuda/devices.hpp"
#include "os/pages.hpp"

namespace blasgpu {
namespace {

struct Allocation {
    size_t bytes;
    int device;
    int pinned_for = kHost;
};

struct Registry {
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
    return pointer;
}

int locate_in_registry(const void *pointer) {
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    const std::lock_guard lock(registry().mutex);
    auto entry = registry().live.upper_bound(address);
    if (entry == registry().live.begin()) return kHost;
    --entry;
    return address - entry->first < entry->second.bytes ? entry->second.device : kHost;
}

void *enter(void *pointer, const Allocation &allocation) {
    const std::lock_guard lock(registry().mutex);
    registry().live[reinterpret_cast<uintptr_t>(pointer)] = allocation;
    return pointer;
}

} // namespace

void *allocate(int device, size_t bytes) {
    return enter(device == kHost ? allocate_on_host(bytes) : cuda::allocate(device, bytes),
                 {bytes, device});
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
    return enter(pointer, {bytes, kHost, device});
}

void deallocate(void *pointer) {
    std::unique_lock lock(registry().mutex);
    const auto entry = registry().live.extract(reinterpret_cast<uintptr_t>(pointer));
    lock.unlock();
    if (!entry)
        reject(
            "pointer is ", pointer,
            ", but must come from blasgpu_malloc or blasgpu_malloc_pinned, and not be freed yet");
    const Allocation &allocation = entry.mapped();
    if (allocation.device != kHost) {
        cuda::deallocate(allocation.device, pointer);
    } else if (allocation.pinned_for != kHost) {
        cuda::unpin(allocation.pinned_for, pointer);
        os::unmap_pages(pointer, allocation.bytes);
    } else {
        std::free(pointer);
    }
}

int locate(const void *pointer) {
    // A forked child cannot ask CUDA, yet must not take its parent's device arrays for host ones.
    return cuda::lost_by_fork() ? locate_in_registry(pointer) : cuda::device_of(pointer);
}

} // namespace blasgpu
